import threading

from rebut_referee.locks import lock, try_lock


def test_a_lock_keeps_others_out_until_its_file_is_closed(tmp_path):
    with open(tmp_path / "f", "w") as holder, open(tmp_path / "f") as other:
        lock(holder)
        assert not try_lock(other)
        closing = threading.Timer(0.02, holder.close)
        closing.start()
        assert try_lock(other, seconds=60)
        closing.join()


def test_readers_share_a_lock_and_keep_a_writer_out(tmp_path):
    with open(tmp_path / "f", "w") as writer, open(tmp_path / "f") as first, open(tmp_path / "f") as second:
        lock(first, shared=True)
        lock(second, shared=True)
        assert not try_lock(writer, seconds=0.01)
