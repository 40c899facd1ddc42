"""Keeping what an agent reports of its server's extension jars."""

from puzzles.client.link import frames
from puzzles.formats.typewriter import limits
from puzzles.formats.typewriter.extensions import read_description
from puzzles.link.claims import Claim
from puzzles.play.protocol.framing import Close, HangUpError
from puzzles.rules.texts.files import BadFileError
from puzzles.servers.extensions import ReadJar, keep_linked, keep_only_linked, linked_stamps


class JarSync:
    def __init__(self, claim: Claim) -> None:
        self._claim = claim
        self._stamps: dict[str, str] | None = None

    @property
    def stamps(self) -> dict[str, str]:
        """Remembered, since every survey is answered with them and only this link changes them."""
        if self._stamps is None:
            self._stamps = linked_stamps(self._claim.server)
        return self._stamps

    def store(self, frame: frames.Jar | frames.Jars) -> None:
        claim = self._claim
        actor = claim.link(light=True).actor
        if isinstance(frame, frames.Jars):
            with claim.writing():
                keep_only_linked(frame.files, claim.server, actor=actor)
        else:
            # While jars are replaced, the hub holds the old ones beside the new.
            if len({*self.stamps, frame.file}) > 2 * limits.JARS:
                raise HangUpError(Close.PROTOCOL, f"A server has at most {limits.JARS} jars.")
            jar = _read(frame)
            with claim.writing():
                keep_linked(jar, frame.stamp, claim.server, actor=actor)
        self._stamps = None


def _read(frame: frames.Jar) -> ReadJar:
    if frame.problem:
        return ReadJar(frame.file, problem=frame.problem)
    try:
        return ReadJar.of(*read_description(frame.file, frame.description))
    except BadFileError as fault:
        return ReadJar(frame.file, problem=fault.cause)
