"""Texts made of the pieces that trip a parser."""

from hypothesis import strategies as st

PIECES = [
    *"<>/\\'\":!#§%{} \n&ac", "red", "<red>", "</red>", "<b>", "</b>", "<!i>", "<reset>", "<br>",
    "<#12ab9f>", "<gradient:red:blue>", "<gradient:", "</gradient>", "<rainbow>", "<rainbow:!",
    "-0.5", "<click:run_command:'", "<click:open_url:", "<hover:show_text:'", "</hover>", "'>",
    '<hover:show_text:"', '">', "<color:", "<lang:a:", "<key:", "<insert:", "<script>",
    "%player_name%", "<hover:show_text:it's>", "<score:a:", "<line>",
]  # fmt: skip


def tricky(*more):
    piece = st.sampled_from(PIECES) | st.characters(codec="utf-8")
    return st.lists(piece | st.sampled_from(more) if more else piece, max_size=14).map("".join)
