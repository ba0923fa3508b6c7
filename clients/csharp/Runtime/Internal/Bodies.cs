using System;
using System.Collections.Generic;
using Latch.Protocol;

namespace Latch
{
    /// <summary>The objects that are players. The server sends no <c>objects</c> as they move, only poses.</summary>
    sealed class Bodies
    {
        readonly Dictionary<string, RoomObject> objects = new();
        // Kept, since a pose may overtake an older message about the object.
        readonly Dictionary<string, (Vec3 Pos, Vec3? Look)> poses = new();

        public RoomObject Of(string player) => objects.GetValueOrDefault(player);

        public void Add(RoomObject thing)
        {
            if (thing.Player == null) return;
            objects[thing.Player] = thing;
            if (poses.TryGetValue(thing.Player, out var pose)) Follow(thing.Player, pose.Pos, pose.Look);
        }

        public void Remove(RoomObject thing)
        {
            if (thing.Player != null && Of(thing.Player)?.Id == thing.Id) objects.Remove(thing.Player);
        }

        public void Follow(string player, Vec3 pos, Vec3? look)
        {
            poses[player] = (pos, look);
            if (Of(player) is not RoomObject thing) return;
            thing.Pos = pos;
            if (look is Vec3 to && (to.X != 0 || to.Z != 0)) thing.YawDeg = Math.Atan2(to.X, to.Z) * 180 / Math.PI;
        }

        public void ForgetPose(string player) => poses.Remove(player);
    }
}
