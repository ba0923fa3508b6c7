class_name LatchItems
## Reads the server's lists of instances, which are flat: a bag, and then what is inside it.


## Those that are inside no other item.
static func outermost(instances: Array[LatchProtocol.Instance]) -> Array[LatchProtocol.Instance]:
	return instances.filter(
		func(instance: LatchProtocol.Instance) -> bool: return instance.place.type != "item"
	)


## What is directly inside the bag with that id; with [param deep], what is inside those as well.
static func contents_of(
	instances: Array[LatchProtocol.Instance], bag: String, deep := false
) -> Array[LatchProtocol.Instance]:
	var bags := {bag: true}
	var contents: Array[LatchProtocol.Instance] = []
	for instance in instances:
		if instance.place.type == "item" and bags.has(instance.place.instance):
			contents.append(instance)
			if deep:
				bags[instance.id] = true
	return contents


## A bag's section may have the same name as the player's first, so the place's type counts.
static func _in_hand(
	instances: Array[LatchProtocol.Instance], selected: int, rules: LatchProtocol.Rules
) -> LatchProtocol.Instance:
	if rules.sections.is_empty():
		return null
	var section := rules.sections[0].id
	for instance in instances:
		var place := instance.place
		if place.type == "carried" and place.section == section and place.slot == selected:
			return instance
	return null
