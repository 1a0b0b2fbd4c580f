import pytest

from tests.support.own_specs import rebut, write


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("rebut ex", ["explain"]),
        ("rebut --v", ["--version"]),
        ("rebut explain de", ["debate", "deploy", "dev-loop", "devils-advocate"]),
        ("rebut new mine --from de", ["debate", "dev-loop", "devils-advocate"]),
    ],
)
def test_the_shell_is_offered_names_even_while_a_spec_is_broken(project, line, offered):
    write(project, "protocols/deploy.yaml", "not: [yet")
    write(project, "protocols/de$(id).yaml", "")
    environment = {"_REBUT_COMPLETE": "bash_complete", "COMP_WORDS": line, "COMP_CWORD": str(line.count(" "))}
    assert rebut(env=environment).output.split() == [f"plain,{name}" for name in offered]
