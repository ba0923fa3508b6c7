using System;
using System.IO;
using System.Linq;
using System.Text;

namespace Latch
{
    static class Moves
    {
        const int Move = 16, WithLook = 1, WithCamera = 2, WithEpoch = 4;
        const double CoordinateMax = 1_000_000;

        /// <summary>
        /// Appends a move as the compact wire has it. Returns false, and adds nothing, for one that the server
        /// would refuse with its whole frame. That goes as JSON, so that it costs no other player their move.
        /// </summary>
        public static bool Write(BinaryWriter bytes, JsonValue move)
        {
            var (pos, look, camera, epoch) = (move["pos"], move["look"], move["camera"], move["epoch"]);
            if (!pos.Items.Concat(look.Items).Concat(camera.Items).All(part => Math.Abs(part.AsDouble()) <= CoordinateMax)) return false;
            if (epoch.AsLong() is < 0 or > uint.MaxValue) return false;

            bytes.Write((byte)(Move + (look.IsNull ? 0 : WithLook) + (camera.IsNull ? 0 : WithCamera) + (epoch.IsNull ? 0 : WithEpoch)));
            if (move["player"].AsString() is string player)
            {
                var id = Encoding.UTF8.GetBytes(player);
                WriteUint(bytes, id.Length);
                bytes.Write(id);
            }
            foreach (var part in pos.Items) bytes.Write(part.AsDouble());
            foreach (var part in look.Items) bytes.Write((float)part.AsDouble());
            foreach (var part in camera.Items) bytes.Write(part.AsDouble());
            if (!epoch.IsNull) WriteUint(bytes, epoch.AsLong());
            return true;
        }

        static void WriteUint(BinaryWriter bytes, long value)
        {
            for (; value >= 0x80; value >>= 7) bytes.Write((byte)(value & 0x7f | 0x80));
            bytes.Write((byte)value);
        }
    }
}
