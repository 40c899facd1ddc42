/** The playtest: the draft, played by stand-ins on the hub's own rules. */
import {
  FastForward,
  Play,
  RefreshCw,
  RotateCcw,
  Skull,
  Square,
  UserMinus,
  UserPlus,
} from "lucide-react";
import { Chip } from "../board/Token";
import { toolsetOf } from "../board/toolsetOf";
import { IconButton } from "../controls/IconButton";
import { Link } from "../controls/Link";
import { Menu, MenuItem } from "../controls/Menu";
import { type Entry, useDraft } from "../draft/store";
import { inWords, pathInWords } from "../draft/words";
import { PlayArea } from "./PlayArea";
import { Chat, Facts, Log } from "./panes";
import { type Send, usePlaytest, type ViewState } from "./session";
import { lookOf } from "./things";
import "./playtest.css";

const TEAMS = ["red", "blue", "green", "yellow"];
const SKIP = 10;

export default function Playtest({ entry }: { entry: Entry }) {
  const { viewState, halt, round, start, send } = usePlaytest(entry);
  if (halt?.type === "unplayable") return <Unplayable entry={entry} cause={halt.message} />;
  if (halt) {
    return (
      <div className="empty">
        <h2>The playtest has stopped</h2>
        <p>{halt.message}</p>
        <button type="button" className="primary" onClick={() => start()}>
          Start again
        </button>
      </div>
    );
  }
  if (!viewState) return <p className="empty muted">Starting the playtest…</p>;
  return (
    <div className="board playtest">
      <div className="board-tools">
        <Players viewState={viewState} send={send} />
        <IconButton
          icon={FastForward}
          label={`Skip ${SKIP} seconds`}
          onClick={() => send({ type: "skip", seconds: SKIP })}
        />
        <button type="button" className="quiet" onClick={() => start()}>
          <RotateCcw /> Restart
        </button>
        {!toolsetOf(entry)?.unsolved && (
          <button
            type="button"
            onClick={() => (viewState.solving ? send({ type: "stop_solution" }) : start(true))}
          >
            {viewState.solving ? <Square /> : <Play />}{" "}
            {viewState.solving ? "Take over" : "Show solution"}
          </button>
        )}
      </div>
      <Departures {...viewState.linked} />
      <PlayArea {...{ entry, viewState, round, send }} />
      <div className="panes">
        <Chat viewState={viewState} send={send} />
        <Log viewState={viewState} page={entry.page} />
        <Facts viewState={viewState} page={entry.page} send={send} />
      </div>
    </div>
  );
}

/** The playtest follows the hub's rules, and a linked server its own plugin's. */
function Departures({ servers, departures }: ViewState["linked"]) {
  if (!departures.length) return null;
  const ways = departures.length === 1 ? "1 way" : `${departures.length} ways`;
  return (
    <details className="departures">
      <summary>
        On {servers.join(", ")} (linked), this plays differently in {ways}
      </summary>
      <ul>
        {departures.map((text) => (
          <li key={text}>{text}</li>
        ))}
      </ul>
    </details>
  );
}

function Players({ viewState, send }: { viewState: ViewState; send: Send }) {
  const { name, team } = viewState.players[viewState.watched] ?? {};
  return (
    <fieldset aria-label="Players">
      {viewState.players.map((player, seat) => (
        <button
          key={player.name}
          type="button"
          className="quiet"
          aria-pressed={seat === viewState.watched}
          onClick={() => send({ type: "watch", player: seat })}
        >
          <Chip look={lookOf(player, seat)} /> {player.name}
        </button>
      ))}
      <IconButton
        icon={UserPlus}
        label="Add a player"
        onClick={() => send({ type: "add_player" })}
      />
      <Menu label={`More for ${name}`}>
        <MenuItem icon={Skull} label="Die and respawn" run={() => send({ type: "die" })} />
        <MenuItem icon={RefreshCw} label="Reconnect" run={() => send({ type: "reconnect" })} />
        {viewState.players.length > 1 && (
          <MenuItem icon={UserMinus} label="Leave" run={() => send({ type: "remove_player" })} />
        )}
      </Menu>
      {viewState.has_teams && (
        <select
          aria-label={`Group of ${name}`}
          value={team ?? ""}
          onChange={(event) => send({ type: "team", team: event.target.value || null })}
        >
          {TEAMS.map((each) => (
            <option key={each} value={each}>
              {inWords(each)} group
            </option>
          ))}
          <option value="">No group</option>
        </select>
      )}
    </fieldset>
  );
}

function Unplayable({ entry, cause }: { entry: Entry; cause: string }) {
  const errors = useDraft((all) => all.verdict?.problems)?.filter(
    (problem) => problem.entry === entry.id && problem.severity === "error",
  );
  const causes = errors?.slice(0, 3).map(({ path, message }) => {
    return path.length ? `${pathInWords(path)}: ${message}` : message;
  });
  return (
    <div className="empty">
      <h2>This puzzle cannot be played yet</h2>
      {(causes?.length ? causes : [cause]).map((text) => (
        <p key={text}>{text}</p>
      ))}
      <Link to={{ page: entry.page, entry: entry.id, view: "board" }}>Open the board</Link>
    </div>
  );
}
