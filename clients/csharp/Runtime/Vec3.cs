using System;

namespace Latch
{
    /// <summary>Metres, with +Y up. Unity and Godot pass their own numbers.</summary>
    public readonly struct Vec3 : IEquatable<Vec3>
    {
        public readonly float X, Y, Z;

        public Vec3(float x, float y, float z) => (X, Y, Z) = (x, y, z);

        public bool Equals(Vec3 other) => (X, Y, Z).Equals((other.X, other.Y, other.Z));
        public override bool Equals(object other) => other is Vec3 vector && Equals(vector);
        public override int GetHashCode() => HashCode.Combine(X, Y, Z);
        public override string ToString() => ((JsonValue)this).ToString();
    }
}
