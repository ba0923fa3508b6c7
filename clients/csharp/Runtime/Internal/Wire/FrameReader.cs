using System;

namespace Latch
{
    /// <summary>Reads the numbers of one binary frame, and throws rather than pass its end.</summary>
    sealed class FrameReader
    {
        const int UintBytesMax = 5;

        readonly byte[] frame;
        int at;

        public FrameReader(byte[] frame) => this.frame = frame;

        public bool Done => at == frame.Length;

        public byte Byte() => Done ? throw new FormatException("a record is cut short") : frame[at++];

        /// <summary>Below 2³².</summary>
        public long Uint()
        {
            long value = 0;
            for (var place = 0; place < UintBytesMax; place++)
            {
                var next = Byte();
                value |= (long)(next & 0x7f) << (7 * place);
                if (value > uint.MaxValue) break;
                if (next < 0x80) return value;
            }
            throw new FormatException("a number is too large");
        }

        public long Int()
        {
            var folded = Uint();
            return (folded >> 1) ^ -(folded & 1);
        }

        public int U16() => Byte() | Byte() << 8;

        /// <summary>A count, and so many bytes. Not a span, since Mono 6.8 cannot index a read-only one.</summary>
        public ArraySegment<byte> Bytes()
        {
            var count = Uint();
            if (count > frame.Length - at) throw new FormatException("a record is cut short");
            at += (int)count;
            return new ArraySegment<byte>(frame, at - (int)count, (int)count);
        }
    }
}
