using System;

namespace Latch
{
    /// <summary>A few bytes may stand for a long text, again and again. This bounds what one frame becomes.</summary>
    sealed class Budget
    {
        const long FrameBytesMax = 128 << 20;
        // Roughly what a parsed value takes up, however short its text.
        const long ValueBytes = 100;

        long left = FrameBytesMax;

        public void Renew() => left = FrameBytesMax;

        /// <summary>Call it before making a value of that much JSON.</summary>
        public void Spend(long size)
        {
            left -= size + ValueBytes;
            if (left < 0) throw new FormatException("a frame stands for too much");
        }
    }
}
