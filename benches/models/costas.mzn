% Costas arrays: for each distance between rows, the shifts of the columns all differ.
include "alldifferent.mzn";
int: n;
array[1..n] of var 1..n: column;
constraint alldifferent(column);
constraint forall(gap in 1..n - 2)(alldifferent([column[row + gap] - column[row] | row in 1..n - gap]));
solve :: int_search(column, input_order, indomain_min) satisfy;
