//! Named groups of features.
//!
//! A network reads a row of numbers, the features, for each choice that a seat has. A row is a few groups end to end,
//! such as `legal_cards` and then `beliefs`. A model's file names the groups that the model was trained on, and only
//! those are worked out for it. So a game can gain a group, and older models go on playing without it.
//!
//! Trained models depend on every number of a group. To change a feature, add a group with a new name.

use super::error::{ModelError, ModelErrorKind, damaged, unsuited};
use super::{Featurize, Network};

/// A run of features that a model reads either all of, or none of.
#[derive(Debug, PartialEq)]
pub struct Group {
    /// The group's name in a model file.
    pub(crate) name: &'static str,
    /// How many features the group adds to a row, for each head (kind of decision) that its models have.
    pub(crate) widths: &'static [usize],
    /// Empty for a **base**: a group that starts a row, and settles which rows there are. Any other group lists the
    /// bases that it can be added to.
    pub(crate) extends: &'static [&'static str],
}

/// Some of one game's groups, in the order that they have in a row.
#[derive(Clone, Debug, PartialEq)]
pub struct Groups(Vec<&'static Group>);

impl Groups {
    /// The groups that a new model of this game reads.
    pub fn newest<G: Featurize>() -> Self {
        Self::all_on::<G>(G::GROUPS[0].name)
    }

    /// The same base, with every group that can be added to it.
    pub fn widened<G: Featurize>(&self) -> Self {
        Self::all_on::<G>(self.0.first().map_or("", |base| base.name))
    }

    fn all_on<G: Featurize>(base: &str) -> Self {
        Self(G::GROUPS.iter().filter(|group| group.name == base || group.extends.contains(&base)).collect())
    }

    /// The game's groups that have these names. Other names are ignored.
    pub fn named<G: Featurize>(names: &[impl AsRef<str>]) -> Self {
        Self(G::GROUPS.iter().filter(|group| names.iter().any(|name| name.as_ref() == group.name)).collect())
    }

    /// Refuses the `names` from a model's file unless they are exactly these groups, and make up a row.
    pub(super) fn check(&self, names: &[String]) -> Result<(), ModelError> {
        let own = self.names();
        if let Some(name) = names.iter().find(|name| !own.contains(name)) {
            let message = format!("it reads the group of features {name:?}, which this salad lacks; update salad");
            return Err(ModelError::new(ModelErrorKind::NewerFormat, message));
        }
        let is_a_row = self.0.split_first().is_some_and(|(base, others)| {
            base.extends.is_empty() && others.iter().all(|group| group.extends.contains(&base.name))
        });
        if own != names || !is_a_row {
            return Err(damaged(format!("the groups of features {names:?} do not make up a row")));
        }
        Ok(())
    }

    /// Refuses rules that these groups cannot show. Only a game's first base shows the rules that need encoding 3.
    pub fn check_rules<G: Featurize>(&self, game: &G) -> Result<(), ModelError> {
        let unseen = game.beyond_encoding_2();
        if unseen.is_empty() || self.has(&G::GROUPS[0]) {
            return Ok(());
        }
        Err(unsuited(format!(
            "the model reads older features, which cannot show these rules (they set {}); play learned, mc or \
             heuristic, or train a new model with `salad train {}`",
            unseen.join(", "),
            G::NAME
        )))
    }

    /// How many heads a model that reads these groups has. They are the first of the game's heads.
    pub fn heads(&self) -> usize {
        self.0.first().map_or(0, |base| base.widths.len())
    }

    /// The groups' names, as a model's file lists them.
    pub fn names(&self) -> Vec<String> {
        self.0.iter().map(|group| group.name.to_owned()).collect()
    }

    pub(crate) fn has(&self, group: &Group) -> bool {
        self.0.contains(&group)
    }

    /// How many features a row has, for the head at this position.
    pub fn inputs(&self, head: usize) -> usize {
        self.0.iter().map(|group| group.widths[head]).sum()
    }

    /// Converts a head's `network` from reading the `old` groups to reading these. The network keeps its weights for
    /// the groups that are in both, and gets weights of 0 for a new group, so that adding a group changes no move.
    pub fn adapt(&self, head: usize, network: &Network, old: &Self) -> Network {
        let columns = self.0.iter().flat_map(|group| {
            let place = old.0.iter().position(|own| own == group);
            let start = place.map(|place| old.0[..place].iter().map(|own| own.widths[head]).sum::<usize>());
            (0..group.widths[head]).map(move |column| Some(start? + column))
        });
        network.with_columns(&columns.collect::<Vec<_>>())
    }
}
