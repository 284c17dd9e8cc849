//! The house rules of `solo`, in which one player builds a row of foods that is sorted by a nutrient, and the titles
//! that the final score can earn.

use serde::{Deserialize, Serialize};

use crate::food::Nutrient;

rule_keys! {
    /// House rules.
    #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
    #[serde(default, deny_unknown_fields)]
    pub struct Rules / AllKeys for super::Solo {
        /// Whether the starting food counts towards the score.
        pub count_start: bool,
        /// Where in the row a food may go: "anywhere" or "ends".
        pub placement: Placement,
        /// Whether equal values may lie side by side.
        pub allow_equal: bool,
        /// The nutrient that orders the row: "choose", "calorie", "protein", "carbohydrate" or "fiber".
        pub nutrient: NutrientRule,
        /// How many foods the player holds, from 1 to 8.
        pub hand_size: usize,
        /// The score at which each of the five titles above the lowest starts.
        pub titles: Vec<i32>,
    }
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            count_start: true,
            placement: Placement::Anywhere,
            allow_equal: true,
            nutrient: NutrientRule::Choose,
            hand_size: super::HAND,
            titles: vec![2, 6, 11, 16, 21],
        }
    }
}

words! {
    /// Where in the row a food may go.
    #[non_exhaustive]
    Placement, "placement" {
        /// In any gap.
        Anywhere = "anywhere",
        /// At either end.
        Ends = "ends",
    }
}

words! {
    /// The nutrient that orders the row.
    #[non_exhaustive]
    NutrientRule, "nutrient" {
        /// The player chooses, as in the real game.
        Choose = "choose",
        /// Always calories.
        Calorie = "calorie",
        /// Always protein.
        Protein = "protein",
        /// Always carbohydrate.
        Carbohydrate = "carbohydrate",
        /// Always fiber.
        Fiber = "fiber",
    }
}

impl NutrientRule {
    /// The nutrient, unless the player chooses it.
    pub fn fixed(self) -> Option<Nutrient> {
        (self as usize).checked_sub(1).map(|index| Nutrient::ALL[index])
    }
}

words! {
    /// The title that a score earns. The ranges are those of the default rules.
    #[non_exhaustive]
    Achievement, "achievement" {
        /// Up to 1.
        Nothing = "You know nothing about Salad",
        /// 2 to 5.
        Newbie = "Salad Newbie",
        /// 6 to 10.
        Lover = "Salad Lover",
        /// 11 to 15.
        Expert = "Salad Expert",
        /// 16 to 20.
        Master = "Salad Master",
        /// 21 and up.
        Ultimate = "Ultimate Salad Master",
    }
}
