using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text;

namespace Latch
{
    /// <summary>
    /// Any JSON, since .NET Standard 2.1 has no parser. Reading never throws: what is missing, or
    /// of another kind, reads as null, false, zero or empty.
    /// </summary>
    /// <example><c>new JsonValue { { "type", "give" }, { "count", 3 } }</c></example>
    public sealed class JsonValue : IEnumerable<KeyValuePair<string, JsonValue>>
    {
        public static readonly JsonValue Null = new JsonValue(null);

        // Null, a bool, a double, a string, a list or a dictionary.
        readonly object value;

        /// <summary>An empty object.</summary>
        public JsonValue() : this(new Dictionary<string, JsonValue>()) { }
        JsonValue(object value) => this.value = value;

        public static JsonValue Array(IEnumerable<JsonValue> items) => new JsonValue(items.ToList());

        /// <exception cref="FormatException">The text is not JSON.</exception>
        public static JsonValue Parse(string text) => new JsonParser(text).ReadAll();

        public static implicit operator JsonValue(string text) => text == null ? null : new JsonValue(text);
        public static implicit operator JsonValue(bool flag) => new JsonValue(flag);
        public static implicit operator JsonValue(double number) => new JsonValue(number);
        public static implicit operator JsonValue(Vec3 v) => Array(new[] { Widen(v.X), Widen(v.Y), Widen(v.Z) });

        // By way of its digits, so that 0.1f is sent as 0.1.
        static JsonValue Widen(float number) =>
            double.Parse(number.ToString("R", CultureInfo.InvariantCulture), CultureInfo.InvariantCulture);

        Dictionary<string, JsonValue> Fields => value as Dictionary<string, JsonValue>;

        public bool IsNull => value == null;
        public bool IsArray => value is List<JsonValue>;
        internal bool IsObject => Fields != null;
        internal bool IsNumber => value is double;
        /// <summary>For <c>json["count"].OrNull?.AsLong()</c>.</summary>
        public JsonValue OrNull => IsNull ? null : this;

        public JsonValue this[string name] =>
            Fields != null && Fields.TryGetValue(name, out var field) ? field : Null;

        public IReadOnlyList<JsonValue> Items =>
            value as IReadOnlyList<JsonValue> ?? System.Array.Empty<JsonValue>();

        internal bool Has(string name) => Fields?.ContainsKey(name) ?? false;

        public string AsString() => value as string;
        public bool AsBool() => value is true;
        public double AsDouble() => value is double number ? number : 0;
        public long AsLong() => (long)AsDouble();

        public Vec3 AsVec3() => Items.Count != 3 ? default
            : new Vec3((float)Items[0].AsDouble(), (float)Items[1].AsDouble(), (float)Items[2].AsDouble());

        public IReadOnlyList<T> AsList<T>(Func<JsonValue, T> read) => Items.Select(read).ToArray();

        public IReadOnlyDictionary<string, T> AsMap<T>(Func<JsonValue, T> read) =>
            this.ToDictionary(field => field.Key, field => read(field.Value));

        /// <summary>Sets an object's field. C#'s null leaves it out; <see cref="Null"/> is JSON's.</summary>
        public void Add(string name, JsonValue field)
        {
            if (Fields == null) throw new InvalidOperationException("Only a JSON object has fields.");
            if (field == null) Fields.Remove(name);
            else Fields[name] = field;
        }

        /// <summary>A shallow copy of an object, with one field set as by <see cref="Add"/>.</summary>
        internal JsonValue With(string name, JsonValue field) =>
            new JsonValue(this.ToDictionary(each => each.Key, each => each.Value)) { { name, field } };

        public IEnumerator<KeyValuePair<string, JsonValue>> GetEnumerator() =>
            (Fields ?? Enumerable.Empty<KeyValuePair<string, JsonValue>>()).GetEnumerator();

        IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();

        public override string ToString() => Write(new StringBuilder()).ToString();

        StringBuilder Write(StringBuilder json)
        {
            var separator = "";
            switch (value)
            {
                case bool flag:
                    return json.Append(flag ? "true" : "false");
                case double number when double.IsFinite(number):
                    return json.Append(number.ToString("R", CultureInfo.InvariantCulture));
                case string text:
                    return Quote(json, text);
                case List<JsonValue> items:
                    json.Append('[');
                    foreach (var item in items)
                    {
                        (item ?? Null).Write(json.Append(separator));
                        separator = ",";
                    }
                    return json.Append(']');
                case Dictionary<string, JsonValue> fields:
                    json.Append('{');
                    foreach (var field in fields)
                    {
                        field.Value.Write(Quote(json.Append(separator), field.Key).Append(':'));
                        separator = ",";
                    }
                    return json.Append('}');
                default:
                    return json.Append("null");
            }
        }

        static StringBuilder Quote(StringBuilder json, string text)
        {
            json.Append('"');
            foreach (var character in text)
            {
                if (character == '"' || character == '\\') json.Append('\\').Append(character);
                else if (character < ' ') json.Append("\\u").Append(((int)character).ToString("x4"));
                else json.Append(character);
            }
            return json.Append('"');
        }
    }
}
