import resource

from precedent.web.frames import with_room_for_frames


def down(depth):
    return depth and down(depth - 1)


def application(environ, start_response):
    for _ in range(200):
        down(600)
    return [b"done"]


def page_faults(call):
    before = resource.getrusage(resource.RUSAGE_THREAD).ru_minflt
    assert call({}, None) == [b"done"]
    return resource.getrusage(resource.RUSAGE_THREAD).ru_minflt - before


def test_deep_calls_touch_their_memory_once():
    # Without the room, each of the 200 descents maps new pages.
    assert page_faults(with_room_for_frames(application)) < 100
