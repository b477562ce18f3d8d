% What our library does, for runs with the standard library in its place.
include "nosets.mzn";
