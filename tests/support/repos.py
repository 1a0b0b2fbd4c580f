"""Real git repositories for tests."""

import subprocess
from pathlib import Path


class Repo:
    """A folder to write files and run git in. `path` is its real path, as a str."""

    def __init__(self, folder):
        self.root = Path(folder).resolve()
        self.root.mkdir(parents=True, exist_ok=True)
        self.path = str(self.root)

    def git(self, *arguments, check=True, stdin=None):
        done = subprocess.run(["git", *arguments], cwd=self.root, input=stdin, capture_output=True, check=False)
        assert not (check and done.returncode), done.stderr
        return done.stdout.decode("utf-8").rstrip("\n")

    def write(self, files):
        """Writes {relative path: text or bytes} exactly; None deletes the file."""
        for name, content in files.items():
            file = self.root / name
            if content is None:
                file.unlink()
            else:
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(content.encode("utf-8") if isinstance(content, str) else content)

    def commit(self, files=None, message="A commit"):
        self.write(files or {})
        self.git("add", "--all")
        self.git("commit", "--quiet", "--allow-empty", "--message", message)
        return self.git("rev-parse", "HEAD")

    def fingerprint(self):
        """The bytes and modification time of every file, those under .git included."""
        files = (file for file in self.root.rglob("*") if file.is_file())
        return {str(file): (file.read_bytes(), file.stat().st_mtime_ns) for file in files}


def make_repo(folder, files=None, *init_options):
    """A repository on the branch main, with one commit if there are files."""
    repo = Repo(folder)
    repo.git("init", "--quiet", "--initial-branch=main", *init_options)
    if files:
        repo.commit(files)
    return repo
