/** Taking a position from a click on a block in game. */
import { Crosshair } from "lucide-react";
import { useEffect, useEffectEvent, useState } from "react";
import type { Cell } from "../board/cells";
import { closeDialog, Dialog, showDialog } from "../controls/Dialog";
import { IconButton } from "../controls/IconButton";
import { attempt, notify } from "../controls/notices";
import { mayBuild } from "../draft/limits";
import { api, ask, type Refusal, type Shapes } from "../hub/client";
import { useAnswer } from "../hub/useAnswer";
import "./capture.css";

type Player = Shapes["Capturer"];
type Receiver = { onCapture(cell: Cell): unknown };
/** Where the browser keeps the player last chosen, who is then asked at once. */
const REMEMBERED = "puzzlehub.capturer";
const POLL = 400;

export function CaptureButton({ label, onCapture }: { label: string } & Receiver) {
  if (!mayBuild()) return null;
  const open = () => showDialog(<CaptureDialog onCapture={onCapture} />);
  return <IconButton icon={Crosshair} label={label} onClick={open} />;
}

/** A number that grows every so many milliseconds. */
function useBeat(milliseconds: number): number {
  const [beat, setBeat] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setBeat((old) => old + 1), milliseconds);
    return () => clearInterval(timer);
  }, [milliseconds]);
  return beat;
}

function CaptureDialog({ onCapture }: Receiver) {
  const [uuid, setUuid] = useState(localStorage.getItem(REMEMBERED));
  const { answer: players, failure } = useAnswer(
    () => ask(api.GET("/api/v1/captures/players/")),
    useBeat(3000),
  );
  const player = players?.find((each) => each.uuid === uuid);
  function choose(chosen: string) {
    localStorage.setItem(REMEMBERED, chosen);
    setUuid(chosen);
  }
  return (
    <Dialog title="Capture a position" className="capture">
      {failure && <p className="callout error">{failure}</p>}
      {player ? (
        <>
          <Waiting key={player.uuid} {...{ player, onCapture }} />
          <button type="button" className="quiet" onClick={() => choose("")}>
            Choose another player
          </button>
        </>
      ) : players?.length ? (
        <>
          <p>Which player are you?</p>
          <ul>
            {players.map(({ uuid, name, server }) => (
              <li key={uuid + server}>
                <button type="button" onClick={() => choose(uuid)}>
                  <b>{name}</b> <span className="muted">on {server}</span>
                </button>
              </li>
            ))}
          </ul>
        </>
      ) : (
        players && (
          <p role="status">
            Nobody is online on a hosted server. Join one, and you will be listed here. On a linked
            server, use <b>Pick from the world</b> or click the block on the board. Or look at it in
            game, press <kbd>F3 I</kbd>, and paste that into the field.
          </p>
        )
      )}
    </Dialog>
  );
}

function Waiting({ player, onCapture }: { player: Player } & Receiver) {
  const [failure, setFailure] = useState("");
  const deliver = useEffectEvent((cell: Cell) => {
    closeDialog();
    notify(`Captured ${cell.x} ${cell.y} ${cell.z} in ${cell.world}.`);
    void attempt(() => onCapture(cell));
  });
  useEffect(() => {
    let wanted = true;
    async function capture() {
      const { id } = await ask(api.POST("/api/v1/captures/", { body: { player: player.uuid } }));
      while (wanted) {
        await new Promise((wake) => setTimeout(wake, POLL));
        const answer = await ask(api.GET("/api/v1/captures/{id}/", { params: { path: { id } } }))
          // The click is kept on the hub, so a dropped connection loses nothing.
          .catch((refusal: Refusal) => (refusal.status ? Promise.reject(refusal) : undefined));
        if (answer?.block && wanted) return deliver(answer.block);
      }
    }
    capture().catch((error: Error) => setFailure(error.message));
    return () => {
      wanted = false;
    };
  }, [player.uuid]);
  if (failure) {
    return (
      <p className="callout error" role="alert">
        {failure}
      </p>
    );
  }
  return (
    <p className="waiting" role="status">
      <Crosshair />
      <span>
        Click a block in game as <b>{player.name}</b>, on {player.server}.
      </span>
    </p>
  );
}
