//! What every game's `Rules` have in common, and helpers that read rule keys from configs. A rule key is one setting of
//! a game, such as `hand_size`.

pub(crate) mod list;
pub(crate) mod optional;
#[macro_use]
pub(crate) mod words;

use std::fmt::Debug;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::game::sealed::Sealed;

/// The house rules of one game. Each field is a rule key.
pub trait RuleSet: Sealed + Clone + Debug + Default + PartialEq + Serialize + DeserializeOwned {
    /// The name of the game that these rules are for.
    const GAME: &'static str;

    /// Each key, with its field's documentation.
    #[doc(hidden)]
    const KEYS: &'static [(&'static str, &'static str)];
}

/// Declares `$name`, a struct of rule keys, and `$all`, a struct that borrows each of those fields.
///
/// `$name` is `non_exhaustive`, so another crate cannot list all its fields in a pattern. A fast path (code that plays
/// many games without the engine) lists the fields of `$all` instead. When a key is added, that code fails to compile
/// until it says whether it can play the new key.
macro_rules! rule_keys {
    (
        $(#[$meta:meta])*
        pub struct $name:ident / $all:ident $(for $game:ty)? {
            $($(#[doc = $doc:literal])+ $(#[serde($($serde:tt)+)])? pub $key:ident: $type:ty,)+
        }
    ) => {
        $(#[$meta])*
        #[non_exhaustive]
        pub struct $name {
            $($(#[doc = $doc])+ $(#[serde($($serde)+)])? pub $key: $type,)+
        }

        #[doc(hidden)]
        pub struct $all<'a> {
            $(pub $key: &'a $type,)+
        }

        impl $name {
            #[doc(hidden)]
            #[inline]
            pub fn all_keys(&self) -> $all<'_> {
                $all { $($key: &self.$key,)+ }
            }
        }

        rule_keys!(@set $name [$($game)?] [$((stringify!($key), concat!($($doc),+).trim_ascii())),+]);
    };
    (@set $name:ident [] $keys:tt) => {};
    (@set $name:ident [$game:ty] $keys:tt) => {
        impl crate::game::sealed::Sealed for $name {}

        impl crate::RuleSet for $name {
            const GAME: &'static str = <$game as crate::Game>::NAME;
            const KEYS: &'static [(&'static str, &'static str)] = &$keys;
        }
    };
}
