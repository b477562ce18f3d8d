predicate fzn_value_precede_int(int: s, int: t, array[int] of var int: x);
