# ruff: noqa: PLC0415 - Django can be imported only once the data folder is chosen
import sys

from benchmarks.scratch import scratch_data


def main() -> int:
    with scratch_data() as folder:
        from benchmarks.staff_work import actions, history, holds

        history.invent()
        return int(not holds.report(actions.each(folder)))


if __name__ == "__main__":
    sys.exit(main())
