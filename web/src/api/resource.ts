import { useCallback, useEffect, useMemo, useState } from "preact/hooks";

export interface Resource<T> {
  data: T | undefined;
  error: Error | undefined;
  loading: boolean;
  /** Loads again; `data` stays meanwhile. */
  reload: () => void;
}

/** The result of `load`, fetched again when `inputs` change. A late answer to old inputs is dropped. */
export function useResource<T>(load: () => Promise<T>, inputs: unknown[]): Resource<T> {
  const subject = useMemo(() => ({ load }), inputs);
  const [attempt, setAttempt] = useState(0);
  const [result, setResult] = useState<{
    subject: object;
    attempt: number;
    data?: T;
    error?: Error;
  }>();

  useEffect(() => {
    let wanted = true;
    subject.load().then(
      (data) => wanted && setResult({ subject, attempt, data }),
      (error: Error) =>
        wanted &&
        setResult((last) => ({
          subject,
          attempt,
          error,
          data: last?.subject === subject ? last.data : undefined,
        })),
    );
    return () => {
      wanted = false;
    };
  }, [subject, attempt]);

  const current = result?.subject === subject ? result : undefined;
  return {
    data: current?.data,
    error: current?.error,
    loading: current?.attempt !== attempt,
    reload: useCallback(() => setAttempt((count) => count + 1), []),
  };
}
