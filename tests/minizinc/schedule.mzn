% Five tasks on two machines, of which the first three also need the one crane.
include "globals.mzn";
array[1..5] of int: duration = [3, 2, 4, 2, 3];
array[1..5] of var 0..20: start;
var int: end;
constraint forall(task in 1..5)(start[task] + duration[task] <= end);
constraint cumulative(start, duration, [1 | task in 1..5], 2);
constraint disjunctive(start[1..3], duration[1..3]);
solve :: int_search(start, smallest, indomain_min) minimize end;
output ["end \(end)\n"];
