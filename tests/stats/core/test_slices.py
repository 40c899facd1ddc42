from stats.core import slices


def test_slices_follow_the_cost_of_their_items_by_the_clock(db, monkeypatch):
    spent = []
    monkeypatch.setattr(slices, "monotonic", lambda: sum(spent))
    costs = [0.0001] * 5000 + [0.002] * 1000
    done = []

    slices.write_in_slices(costs, lambda some: spent.append(sum(some)), progress=done.append)

    assert sum(done) == len(costs)
    assert max(done) > 400
    # Only the slices that meet the change of cost can run over.
    assert sum(seconds > 1.01 * slices.SECONDS for seconds in spent) <= 2
