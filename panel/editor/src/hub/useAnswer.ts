import { useEffect, useEffectEvent, useState } from "react";

/** The latest answer to a question, which is asked again whenever `occasion` changes. */
export function useAnswer<T>(question: () => Promise<T>, occasion: unknown = null) {
  const [state, setState] = useState<{ answer?: T; failure?: string }>({});
  const askNow = useEffectEvent(question);
  // biome-ignore lint/correctness/useExhaustiveDependencies: the occasion is the trigger.
  useEffect(() => {
    let wanted = true;
    askNow().then(
      (answer) => wanted && setState({ answer }),
      (error: Error) => wanted && setState((old) => ({ ...old, failure: error.message })),
    );
    return () => {
      wanted = false;
    };
  }, [occasion]);
  return state;
}
