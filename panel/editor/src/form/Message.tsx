/** MiniMessage as the game draws it. The hub parses it, so that there is only one parser. */
import { useDraft } from "../draft/store";
import { api, ask, type Shapes } from "../hub/client";
import { useAnswer } from "../hub/useAnswer";

type Spans = Shapes["Span"][];
/** The API's limits. */
const [BATCH, LENGTH] = [25, 4000];
const KEPT = 2000;
const previews = new Map<string, Promise<Spans>>();
let batch: { texts: string[]; answer: Promise<Shapes["Preview"][]> } | undefined;

/** Texts that are asked for together go in one request. */
function preview(text: string): Promise<Spans> {
  let spans = previews.get(text);
  if (spans) return spans;
  if (!batch || batch.texts.length === BATCH) {
    const texts: string[] = [];
    const answer = new Promise((wake) => setTimeout(wake, 30)).then(() => {
      if (batch?.texts === texts) batch = undefined;
      return ask(api.POST("/api/v1/texts/preview/", { body: { texts } }));
    });
    batch = { texts, answer };
  }
  const index = batch.texts.push([...text].slice(0, LENGTH).join("")) - 1;
  spans = batch.answer.then((answers) => answers[index]?.spans ?? []);
  spans.catch(() => previews.delete(text));
  if (previews.size > KEPT) previews.clear();
  previews.set(text, spans);
  return spans;
}

export function Message({ text }: { text: string }) {
  const trouble = useDraft((state) => state.trouble);
  const { answer: spans = [], failure } = useAnswer(() => preview(text), `${trouble} ${text}`);
  // The last answer is that of an earlier text.
  if (failure) return <span className="message">There is no preview until the hub answers.</span>;
  return (
    <span className="message">
      {spans.map((span, index) => (
        <span key={index} className={span.decorations.join(" ")} style={{ color: span.colour }}>
          {span.text}
        </span>
      ))}
    </span>
  );
}
