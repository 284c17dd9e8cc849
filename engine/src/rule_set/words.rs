//! The words that users type for rules, and what to say when one is misspelt.

/// The option that `word` most likely meant, if any is close.
pub fn nearest<S: AsRef<str>>(word: &str, options: &[S]) -> Option<String> {
    // The comparison is quadratic, and no valid word is this long.
    let word: String = word.chars().take(64).collect::<String>().to_lowercase();
    let likeness = |option: &S| {
        let option = option.as_ref().to_lowercase();
        strsim::jaro_winkler(&word, &option) + strsim::normalized_damerau_levenshtein(&word, &option)
    };
    let best = options.iter().rev().map(|option| (likeness(option), option)).max_by(|a, b| a.0.total_cmp(&b.0))?;
    (best.0 >= 1.15).then(|| best.1.as_ref().to_owned())
}

/// The message for a `word` that is none of the `options`, with the nearest spelling and all the choices. `kind` says
/// what the word should have named, such as "agent".
pub fn unknown<S: AsRef<str>>(kind: &str, word: &str, options: &[S]) -> String {
    let choices = options.iter().map(AsRef::as_ref).collect::<Vec<_>>().join(", ");
    match nearest(word, options) {
        Some(meant) => format!("unknown {kind} {word:?}; did you mean {meant:?}? The choices are: {choices}"),
        None if options.is_empty() => format!("unknown {kind} {word:?}; there are none"),
        None => format!("unknown {kind} {word:?}. The choices are: {choices}"),
    }
}

/// Makes serde write a type with its `Display`, and read it with its `FromStr`.
macro_rules! stored_as_text {
    ($name:ty) => {
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
            }
        }
    };
}

/// Declares an enum whose variants users spell as fixed words.
macro_rules! words {
    ($(#[$meta:meta])* $name:ident, $kind:literal { $($(#[$about:meta])* $variant:ident = $word:literal,)+ }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum $name {
            $($(#[$about])* $variant,)+
        }

        impl $name {
            /// Every value, in order.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// The word for this value in configs and results.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)+
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }

        impl std::str::FromStr for $name {
            type Err = crate::Error;

            fn from_str(word: &str) -> Result<Self, crate::Error> {
                match word {
                    $($word => Ok(Self::$variant),)+
                    _ => Err(crate::Error::value(crate::rule_set::words::unknown($kind, word, &[$($word),+]))),
                }
            }
        }

        stored_as_text!($name);
    };
}

#[cfg(test)]
mod tests {
    use super::nearest;

    #[test]
    fn suggests_close_words_only() {
        let options = ["random", "heuristic", "mc", "ismcts"];
        for (typed, meant) in
            [("heurstic", "heuristic"), ("RANDOM", "random"), ("heur", "heuristic"), ("mcts", "ismcts")]
        {
            assert_eq!(nearest(typed, &options).as_deref(), Some(meant));
        }
        assert_eq!(nearest("zebra", &options), None);
        assert_eq!(nearest("", &options), None);
    }
}
