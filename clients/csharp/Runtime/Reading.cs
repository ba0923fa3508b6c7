using System.Collections.Generic;
using System.Linq;
using Latch.Protocol;

namespace Latch
{
    /// <summary>Reads what the server sent. Its lists of instances are flat: a bag, and then what is inside it.</summary>
    public static class Reading
    {
        /// <summary>Those that are inside no other item.</summary>
        public static IReadOnlyList<Instance> Outermost(this IEnumerable<Instance> instances) =>
            instances.Where(each => each.Place.Type != "item").ToArray();

        /// <summary>What is directly inside the bag with that id; with <c>deep</c>, what is inside those as well.</summary>
        public static IReadOnlyList<Instance> ContentsOf(this IEnumerable<Instance> instances, string bag, bool deep = false)
        {
            var bags = new HashSet<string> { bag };
            var contents = new List<Instance>();
            foreach (var each in instances)
            {
                if (each.Place.Instance == null || !bags.Contains(each.Place.Instance)) continue;
                contents.Add(each);
                if (deep) bags.Add(each.Id);
            }
            return contents;
        }

        /// <summary>False for smoke.</summary>
        public static bool BlocksMovement(this Solid solid) => Blocks(solid, "movement");

        /// <summary>False for glass.</summary>
        public static bool BlocksSight(this Solid solid) => Blocks(solid, "sight");

        /// <summary>A bag's section may have the same name as the player's first, so the place's type counts.</summary>
        internal static Instance InHand(IEnumerable<Instance> instances, long? selected, Rules rules) =>
            instances.FirstOrDefault(each =>
                each.Place.Type == "carried"
                && each.Place.Section == rules.Sections.FirstOrDefault()?.Id
                && each.Place.Slot == selected);

        static bool Blocks(Solid solid, string what) => solid.Json["blocks"].IsNull || solid.Blocks.Contains(what);
    }
}
