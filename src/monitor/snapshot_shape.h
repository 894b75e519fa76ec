// The members of a Snapshot and of a SnapshotQuery. Those that add up over workers say so.
#pragma once

#include "monitor/shape.h"

extern const Shape SNAPSHOT_SHAPE, QUERY_SHAPE;
