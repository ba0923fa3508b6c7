using System.Globalization;

static class ReadingJson
{
    public static void AgreesWithNodeInAnyCulture()
    {
        var culture = (CultureInfo)CultureInfo.InvariantCulture.Clone();
        culture.NumberFormat.NumberDecimalSeparator = ",";
        CultureInfo.CurrentCulture = culture;
        const string text = """ {"a": [1, -2.5, 1798185600123, true, null, {}, []], "\"\\\/\n\u0001": "é\ud83e\udd8a"} """;
        Equal(true, Ask("sameJson", text, JsonValue.Parse(text).ToString()).AsBool());
        Equal(0.015, JsonValue.Parse("1.5e-2").AsDouble());
        Equal("[0.1,null,-3]", new Vec3(0.1f, float.NaN, -3).ToString());

        for (var length = 0; length < text.TrimEnd().Length; length++)
            Throws<FormatException>(() => JsonValue.Parse(text[..length]));
        Throws<FormatException>(() => JsonValue.Parse(new string('[', 100_000)));
    }
}
