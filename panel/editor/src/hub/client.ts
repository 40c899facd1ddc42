/** Calls to the hub's API, typed from its OpenAPI schema. */
import createClient from "openapi-fetch";
import type { components, paths } from "../../generated/api";

export type Shapes = components["schemas"];

/** The path that the hub is served under, with a slash at its end. */
export const root = document.getElementById("editor")?.dataset.root ?? "/";

export const api = createClient<paths>({ baseUrl: root.slice(0, -1) });
api.use({ onRequest: ({ request }) => request.headers.set("X-CSRFToken", csrfToken()) });

/** Read for each request, since signing in again replaces it. */
export const csrfToken = () => /(?:^|; )csrftoken=([^;]*)/.exec(document.cookie)?.[1] ?? "";

export class Refusal extends Error {
  constructor(
    message: string,
    /** The HTTP status, or 0 if no answer came. */
    readonly status: number,
  ) {
    super(message);
  }
}

/** The body of a call's answer. Any failure is thrown as a `Refusal` fit to show. */
export async function ask<T>(
  call: Promise<{ data?: T; error?: unknown; response: Response }>,
): Promise<T> {
  const { data, error, response } = await call.catch(() => {
    throw new Refusal("The hub cannot be reached.", 0);
  });
  if (response.ok) return data as T;
  const said = typeof error === "object" ? causes(error).join(" ") : "";
  throw new Refusal(said || `The hub answered with error ${response.status}.`, response.status);
}

/** The longest that `deadline` waits, in milliseconds. */
const PATIENCE = 80_000;

/**
 * Gives a function that runs calls of one kind, and aborts them if no answer comes. It waits twice
 * as long after each such failure, so that a large call gets through a slow line in the end.
 */
export function deadline(first = 10_000) {
  let wait = first;
  return async <T>(job: (signal: AbortSignal) => Promise<T>): Promise<T> => {
    const controller = new AbortController();
    const timer = setTimeout(() => controller.abort(), wait);
    try {
      return await job(controller.signal);
    } finally {
      clearTimeout(timer);
      wait = controller.signal.aborted ? Math.min(wait * 2, PATIENCE) : first;
    }
  };
}

function causes(error: unknown, field = ""): string[] {
  if (typeof error === "string") return [field ? `${field}: ${error}` : error];
  if (Array.isArray(error)) return error.flatMap((each) => causes(each, field));
  return Object.entries(error ?? {}).flatMap(([name, each]) =>
    causes(each, name === "detail" || name === "non_field_errors" ? field : name),
  );
}
