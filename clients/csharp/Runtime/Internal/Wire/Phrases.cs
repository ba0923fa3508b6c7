using System;
using System.Collections.Generic;
using System.Linq;
using System.Text;

namespace Latch
{
    /// <summary>Turns the compact wire's <c>json</c> back into text.</summary>
    sealed class Phrases
    {
        // A byte below this is a phrase. This one says that the next byte counts on from here.
        const int Escape = 31;
        static readonly UTF8Encoding StrictUtf8 = new UTF8Encoding(false, throwOnInvalidBytes: true);

        readonly byte[][] phrases;
        readonly Budget budget;

        public Phrases(IEnumerable<string> phrases, Budget budget) =>
            (this.phrases, this.budget) = (phrases.Select(phrase => Encoding.UTF8.GetBytes(phrase)).ToArray(), budget);

        public string Expand(ArraySegment<byte> packed)
        {
            var size = Copy(packed, null);
            budget.Spend(size);
            var text = new byte[size];
            Copy(packed, text);
            try
            {
                return StrictUtf8.GetString(text);
            }
            catch (DecoderFallbackException)
            {
                throw new FormatException("a text is not UTF-8");
            }
        }

        /// <summary>Returns the text's size. With nowhere to put it, it only measures.</summary>
        long Copy(ArraySegment<byte> packed, byte[] text)
        {
            long size = 0;
            for (var at = 0; at < packed.Count; at++)
            {
                int number = packed[at];
                if (number > Escape)
                {
                    if (text != null) text[size] = packed[at];
                    size++;
                    continue;
                }
                if (number == Escape) number += ++at < packed.Count ? packed[at] : throw new FormatException("a phrase is cut short");
                if (number >= phrases.Length) throw new FormatException("a phrase is unknown");
                if (text != null) phrases[number].CopyTo(text, size);
                size += phrases[number].Length;
            }
            return size;
        }
    }
}
