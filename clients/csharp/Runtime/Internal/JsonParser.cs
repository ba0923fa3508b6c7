using System;
using System.Collections.Generic;
using System.Globalization;
using System.Text;

namespace Latch
{
    sealed class JsonParser
    {
        const int DepthMax = 256;

        readonly string text;
        int at;

        public JsonParser(string text) => this.text = text;

        public JsonValue ReadAll()
        {
            var value = ReadValue(0);
            SkipSpace();
            return at == text.Length ? value : throw Expected("the end");
        }

        JsonValue ReadValue(int depth)
        {
            if (depth > DepthMax) throw Expected("less nesting");
            if (Take("{")) return ReadObject(depth);
            if (Take("[")) return ReadArray(depth);
            if (Take("\"")) return ReadString();
            if (Take("true")) return true;
            if (Take("false")) return false;
            if (Take("null")) return JsonValue.Null;
            return ReadNumber();
        }

        JsonValue ReadObject(int depth)
        {
            var fields = new JsonValue();
            if (Take("}")) return fields;
            do
            {
                Require("\"");
                var name = ReadString();
                Require(":");
                fields.Add(name, ReadValue(depth + 1));
            } while (Take(","));
            Require("}");
            return fields;
        }

        JsonValue ReadArray(int depth)
        {
            var items = new List<JsonValue>();
            if (Take("]")) return JsonValue.Array(items);
            do items.Add(ReadValue(depth + 1));
            while (Take(","));
            Require("]");
            return JsonValue.Array(items);
        }

        string ReadString()
        {
            var result = new StringBuilder();
            for (var character = Next(); character != '"'; character = Next())
                result.Append(character == '\\' ? ReadEscape() : character);
            return result.ToString();
        }

        char ReadEscape()
        {
            var letter = Next();
            var index = "\"\\/bfnrt".IndexOf(letter);
            if (index >= 0) return "\"\\/\b\f\n\r\t"[index];
            if (letter != 'u') throw Expected("an escape");
            var digits = new string(new[] { Next(), Next(), Next(), Next() });
            return (char)ushort.Parse(digits, NumberStyles.AllowHexSpecifier, CultureInfo.InvariantCulture);
        }

        double ReadNumber()
        {
            var start = at;
            while (at < text.Length && "0123456789+-.eE".IndexOf(text[at]) >= 0) at++;
            var digits = text.AsSpan(start, at - start);
            return double.TryParse(digits, NumberStyles.Float, CultureInfo.InvariantCulture, out var number)
                ? number : throw Expected("a value");
        }

        char Next() => at < text.Length ? text[at++] : throw Expected("more");

        bool Take(string token)
        {
            SkipSpace();
            if (string.CompareOrdinal(text, at, token, 0, token.Length) != 0) return false;
            at += token.Length;
            return true;
        }

        void Require(string token)
        {
            if (!Take(token)) throw Expected(token);
        }

        void SkipSpace()
        {
            while (at < text.Length && text[at] is ' ' or '\t' or '\r' or '\n') at++;
        }

        FormatException Expected(string what) => new FormatException($"Expected {what} at offset {at} of the JSON.");
    }
}
