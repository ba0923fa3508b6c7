import { Field, humanize, invalid, Select, type Submission, TextInput } from "../ui/index.ts";
import { ROLES, type Role } from "./session.ts";

const PASSWORD_LENGTH_MIN = 8;

const ROLE_HINTS: Record<Role, string> = {
  viewer: "Reads content, rooms and players, and changes nothing.",
  designer: "Also edits content, makes rooms and uses the playground.",
  admin: "Also changes live rooms and players, and manages access and backups.",
};

export const ROLE_CHOICES = ROLES.map((value) => ({ value, label: humanize(value) }));

interface FieldProps<Value> {
  value: Value;
  onChange: (value: Value) => void;
}

export function RoleField({ value, onChange }: FieldProps<Role>) {
  return (
    <Field label="Role" hint={ROLE_HINTS[value]}>
      <Select options={ROLE_CHOICES} value={value} onChange={(role) => onChange(role as Role)} />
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
