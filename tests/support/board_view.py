"""Known walls, and driving the board view and the playtest in a browser."""

from playwright.sync_api import expect

from puzzles.play.storage.states import Changes
from puzzles.rules.space import Block
from puzzles.rules.terrain import Column, Real, Terrain
from puzzles.servers.actions import register_server
from stats.core.transactions import writing

_MIDDLE_OF = """(world, [x, z]) => {
    const [west, north] = world.dataset.origin.split(" ");
    const point = new DOMPoint(x - west + 0.5, z - north + 0.5);
    const { x: left, y: top } = point.matrixTransform(world.getScreenCTM());
    return [left, top];
}"""


def report(server, terrain):
    """Store a terrain as if a game server of that name had surveyed it."""
    terrain.changed.update(terrain.columns)
    terrain.changed_frames.update(*(column.frames for column in terrain.columns.values()))
    with writing():
        changes = Changes()
        changes.terrain.take_from(terrain, register_server(server, actor="test").pk)
        changes.write()


def stone(*spots):
    terrain = Terrain()
    for block in (Block("world", *spot) for spot in spots):
        terrain.columns.setdefault(block.chunk, Column()).blocks[block] = Real("STONE")
    return terrain


def click_cell(page, x, z):
    page.mouse.click(*page.locator(".world").evaluate(_MIDDLE_OF, [x, z]))


def drag_cells(page, start, *others):
    page.mouse.move(*page.locator(".world").evaluate(_MIDDLE_OF, start))
    page.mouse.down()
    for cell in others:
        page.mouse.move(*page.locator(".world").evaluate(_MIDDLE_OF, cell))
    page.mouse.up()


def thing(page, name):
    """A piece, a drawn block or a player, by the name that pointing at it shows."""
    return page.locator(f'.thing[data-name="{name}"]')


def open_view(page, title):
    page.get_by_role("navigation", name="Views").get_by_role("link", name=title).click()
    expect(page.get_by_role("application", name=title).locator(".world")).to_be_attached()
