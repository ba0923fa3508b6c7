@tool
class_name LatchZone
extends LatchMarker
## Makes its parent, such as an [Area3D] with a collision shape, a zone.

## Interactables, or their parents, that open when a player enters.
@export var opens: Array[Node] = []
