//! What the name of a field, or a word in it, says about a puzzle's rules.

use crate::GlobalRule;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    Regions,
    BoxRows,
    BoxColumns,
    Cages,
    Thermometers,
    Diagonals,
    Rule(GlobalRule),
    /// A rule that backtrail does not have.
    Foreign,
    /// A field that lists the rules, so that each must be known.
    Rules,
    /// A field that may name a rule, among other things.
    Description,
    /// A word for a puzzle with no further rules, or from the statement of the usual ones.
    Classic,
    /// A field that has numbers or cells in it, but only about the way to a solution.
    Harmless,
    Unknown,
}

/// A name in lower case and in the singular, without punctuation or filling: `has_Anti-Knights` is `antiknight`.
pub fn stem(name: &str) -> String {
    let mut word: String = name.chars().filter(char::is_ascii_alphanumeric).collect();
    word.make_ascii_lowercase();
    let mut rest = word.as_str();
    for start in ["is", "has", "sudoku"] {
        rest = rest.strip_prefix(start).filter(|rest| !rest.is_empty()).unwrap_or(rest);
    }
    for end in ["s", "sudoku", "constraint", "map", "id"] {
        rest = rest.strip_suffix(end).filter(|rest| rest.len() > 2 || *rest == "x").unwrap_or(rest);
    }
    rest.to_owned()
}

impl Meaning {
    pub fn of(name: &str) -> Self {
        match stem(name).as_str() {
            "region" | "jigsaw" | "jigsawregion" | "irregular" | "squiggly" | "nonomino" | "box" | "boxe"
            | "boxshape" | "boxsize" | "shape" | "block" | "area" | "zone" => Self::Regions,
            "boxrow" | "boxheight" | "blockrow" | "blockheight" => Self::BoxRows,
            "boxcolumn" | "boxcol" | "boxwidth" | "blockcol" | "blockwidth" => Self::BoxColumns,
            "cage" | "killer" | "killercage" => Self::Cages,
            "thermometer" | "thermo" => Self::Thermometers,
            "diagonal" | "x" => Self::Diagonals,
            "windoku" | "hyper" => Self::Rule(GlobalRule::Windoku),
            "antiknight" | "knight" => Self::Rule(GlobalRule::AntiKnight),
            "antiking" | "king" => Self::Rule(GlobalRule::AntiKing),
            "arrow" | "kropki" | "sandwich" | "renban" | "whisper" | "palindrome" | "littlekiller" | "xv"
            | "consecutive" | "nonconsecutive" | "disjoint" | "disjointgroup" | "negative" | "oddeven"
            | "evenodd" | "parity" | "inequality" | "inequalitie" | "greaterthan" | "skyscraper"
            | "samurai" | "antiqueen" | "antidiagonal" | "extraregion" | "asterisk" | "girandola"
            | "centerdot" | "quadruple" | "clone" | "kenken" | "futoshiki" => Self::Foreign,
            "rule" | "variant" | "variation" | "constraint" => Self::Rules,
            "ruleset" | "type" | "puzzletype" | "kind" | "mode" | "category" | "tag" => Self::Description,
            "classic" | "column" | "standard" | "normal" | "regular" | "vanilla" | "plain" | "default"
            | "none" => Self::Classic,
            "step" | "move" | "hint" | "history" | "technique" | "strategie" | "time" | "rating"
            | "score" | "candidate" | "pencilmark" | "cell" | "digit" | "placement" | "elimination"
            | "spare" | "fault" | "size" | "index" | "author" | "symmetry" | "mask" | "fixed"
            | "editable" | "schema" | "feature" | "stat" => Self::Harmless,
            _ => Self::Unknown,
        }
    }

    /// The meaning of a word that starts a statement, as in `cage 7 r1c1 r1c2`.
    pub fn of_keyword(word: &str) -> Option<Self> {
        const KEYWORDS: &str =
            "regions jigsaw boxes cage thermometer thermo diagonals windoku antiknight antiking";
        let letters =
            || word.bytes().filter(|byte| !b"-_".contains(byte)).map(|byte| byte.to_ascii_lowercase());
        KEYWORDS.split(' ').any(|keyword| letters().eq(keyword.bytes())).then(|| Self::of(word))
    }

    /// Whether a field of this meaning holds one rule, and so no grid and no further fields.
    pub fn is_rule(self) -> bool {
        !matches!(self, Self::Rules | Self::Description | Self::Classic | Self::Harmless | Self::Unknown)
    }

    /// Whether it is a rule that needs no cells to be named, as cages and regions do.
    pub fn is_for_any_puzzle(self) -> bool {
        matches!(self, Self::Diagonals | Self::Rule(_) | Self::Foreign)
    }

    pub fn bears_on_rules(self) -> bool {
        self.is_rule() || self == Self::Rules
    }
}

/// Whether a value says that there is no such thing.
pub fn is_off(value: &[u8]) -> bool {
    const WORDS: [&str; 13] =
        ["", "0", "0.0", "false", "no", "null", "none", "nan", "na", "n/a", "-", "[]", "{}"];
    WORDS.iter().any(|word| word.as_bytes().eq_ignore_ascii_case(value))
}
