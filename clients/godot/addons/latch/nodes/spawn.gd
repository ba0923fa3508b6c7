@tool
class_name LatchSpawn
extends LatchMarker
## Makes its parent a place where players arrive. They join at the first in the tree.
##
## They look along its -Z in 3D, and its +x in 2D. A level with none has one where its interactor
## is.
