import logging

from panel.operations.repeated_faults import OnceAMinute


def logged(*faults):
    """What is written of these, each a time in seconds and an exception or None."""
    repeats, lines = OnceAMinute(), []
    for second, fault in faults:
        details = {"msg": "It failed.", "exc_info": fault and (type(fault), fault, None)}
        record = logging.makeLogRecord(details | {"created": second})
        if repeats.filter(record):
            lines.append(logging.Formatter().format(record))
    return lines


def test_a_lasting_fault_is_logged_in_full_and_then_counted_each_minute():
    count = "It failed. [OSError('full'), 59 more times since it was last logged]"
    lines = logged(*((second, OSError("full")) for second in range(150)))
    assert lines == ["It failed.\nOSError: full", count, count]


def test_other_faults_and_plain_lines_are_not_held_back():
    assert len(logged((0, OSError("full")), (0, OSError("gone")), (0, None), (0, None))) == 4
