import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { ApiError } from "../api/client.ts";
import { Button } from "./button.tsx";
import { Dialog } from "./dialog.tsx";
import { Notice } from "./feedback.tsx";
import { fieldsAreReadable } from "./parsed-input.tsx";

export interface Submission {
  submit: () => void;
  busy: boolean;
  /** What is wrong with one field. */
  errorOf: (field: string) => string | undefined;
  /** Whatever went wrong that belongs to none of the fields. */
  notice: ComponentChildren;
}

/** A fault that the page finds itself, shown like one that the server finds. */
export function invalid(field: string, message: string): ApiError {
  return new ApiError(422, { message, errors: [{ path: field, message }] });
}

/** Runs `send` one at a time, and sorts its errors between `fields` and a notice. */
export function useSubmission(fields: string[], send: () => Promise<unknown>): Submission {
  const [busy, setBusy] = useState(false);
  const [failure, setFailure] = useState<Error>();
  const problems = failure instanceof ApiError ? failure.errors : [];
  const unplaced = problems.filter((problem) => !fields.includes(problem.path));
  return {
    busy,
    submit() {
      if (busy || !fieldsAreReadable()) return;
      setBusy(true);
      setFailure(undefined);
      send()
        .catch(setFailure)
        .finally(() => setBusy(false));
    },
    errorOf: (field) => problems.find((problem) => problem.path === field)?.message,
    notice: failure && (problems.length === 0 || unplaced.length > 0) && (
      <Notice tone="danger">{unplaced[0]?.message ?? failure.message}</Notice>
    ),
  };
}

interface FormDialogProps {
  title: string;
  /** The verb on the button that submits. */
  action: string;
  form: Submission;
  onClose: () => void;
  children: ComponentChildren;
}

export function FormDialog({ title, action, form, onClose, children }: FormDialogProps) {
  const footer = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button type="submit" kind="primary" busy={form.busy}>
        {action}
      </Button>
    </>
  );
  return (
    <Dialog title={title} onClose={onClose} onSubmit={form.submit} footer={footer}>
      <div class="stack">
        {children}
        {form.notice}
      </div>
    </Dialog>
  );
}
