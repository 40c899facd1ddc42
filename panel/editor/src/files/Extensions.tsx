import { Trash2 } from "lucide-react";
import { FormDialog, showDialog } from "../controls/Dialog";
import { IconButton } from "../controls/IconButton";
import { mayEditAll } from "../draft/limits";
import { useDraft } from "../draft/store";
import { write } from "../draft/sync";
import { api, ask, type Shapes } from "../hub/client";
import { useAnswer } from "../hub/useAnswer";

type Jar = Shapes["ExtensionFile"];

/** The extensions whose entries have forms, and the jars that could not be read. */
export function Extensions() {
  const mark = useDraft((state) => state.verdict?.extensions);
  const { answer: jars, failure } = useAnswer(() => ask(api.GET("/api/v1/extensions/")), mark);
  return (
    <>
      <h2>Extensions</h2>
      <p className="muted">
        Every type of entry in these can be added with Ctrl+K. A link finds its server's extensions
        by itself. Without a link, drop the jars of plugins/Typewriter/extensions here. Nothing in a
        jar is run.
      </p>
      {failure && <p className="callout error">{failure}</p>}
      {!!jars?.length && (
        <table className="extensions">
          <thead>
            <tr>
              <th>Extension</th>
              <th>Version</th>
              <th>Types</th>
              <th>Server</th>
              <td />
            </tr>
          </thead>
          <tbody>
            {jars.map((jar) => (
              <Row key={jar.id} jar={jar} />
            ))}
          </tbody>
        </table>
      )}
    </>
  );
}

function Row({ jar }: { jar: Jar }) {
  return (
    <tr>
      <td>
        {jar.name || jar.file}
        {jar.problem && <p className="advice">{jar.problem}</p>}
      </td>
      <td>{jar.version}</td>
      <td>{jar.types}</td>
      <td>
        {jar.server ?? "Every server"}{" "}
        <span className="muted">{jar.is_linked ? "(found by its link)" : "(imported)"}</span>
      </td>
      <td>
        {mayEditAll() && !jar.is_linked && (
          <IconButton icon={Trash2} label={`Remove ${jar.name}`} onClick={() => askToRemove(jar)} />
        )}
      </td>
    </tr>
  );
}

function askToRemove({ id, name }: Jar): void {
  const remove = async () => {
    await write(() => ask(api.DELETE("/api/v1/extensions/{id}/", { params: { path: { id } } })));
  };
  showDialog(
    <FormDialog title={`Remove ${name}?`} action="Remove" danger onSubmit={remove}>
      <p>
        Its entries stay as they are, but lose their forms until you drop its jar here again. No
        server's files are touched.
      </p>
    </FormDialog>,
  );
}
