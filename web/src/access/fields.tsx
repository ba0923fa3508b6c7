import { Field, humanize, invalid, Select, type Submission, TextInput } from "../ui/index.ts";
import { type KeyRole, ROLES } from "./session.ts";

const PASSWORD_LENGTH_MIN = 8;

export const ROLE_HINTS: Record<KeyRole, string> = {
  viewer: "Reads content, rooms and players, and changes nothing.",
  support: "Reads, and also returns players' items, kicks and bans. Edits no content.",
  designer: "Reads, and also edits content, makes rooms and uses the playground.",
  admin: "Does all of that, changes live rooms, erases players, and manages access and backups.",
  login: "Only mints players' tokens, for a service that checks their logins. It reads nothing.",
};

const choicesOf = (roles: readonly KeyRole[]) =>
  roles.map((value) => ({ value, label: humanize(value) }));
export const ROLE_CHOICES = choicesOf(ROLES);

interface FieldProps<Value> {
  value: Value;
  onChange: (value: Value) => void;
}

export function RoleField<R extends KeyRole>(props: FieldProps<R> & { roles?: readonly R[] }) {
  const { value, onChange, roles } = props;
  return (
    <Field label="Role" hint={ROLE_HINTS[value]}>
      <Select
        options={choicesOf(roles ?? ROLES)}
        value={value}
        onChange={(role) => onChange(role as R)}
      />
    </Field>
  );
}

/** A new password, as typed twice. */
export const NO_PASSWORD = { password: "", again: "" };
type Typed = typeof NO_PASSWORD;

export function checkedPassword({ password, again }: Typed): string {
  if (password.length < PASSWORD_LENGTH_MIN)
    throw invalid("password", `Use at least ${PASSWORD_LENGTH_MIN} characters.`);
  if (password !== again) throw invalid("again", "The two passwords differ.");
  return password;
}

export function PasswordFields(props: FieldProps<Typed> & { form: Submission; first?: boolean }) {
  const { value, onChange, form, first } = props;
  const input = (field: keyof Typed) => (
    <TextInput
      type="password"
      autocomplete="new-password"
      autofocus={first && field === "password"}
      value={value[field]}
      onChange={(text) => onChange({ ...value, [field]: text })}
    />
  );
  return (
    <>
      <Field
        label="New password"
        hint={`At least ${PASSWORD_LENGTH_MIN} characters.`}
        error={form.errorOf("password")}
      >
        {input("password")}
      </Field>
      <Field label="Repeat it" error={form.errorOf("again")}>
        {input("again")}
      </Field>
    </>
  );
}
