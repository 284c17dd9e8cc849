//! The arrays about a position that a learner outside this crate can ask for by name, such as `observation`.

use std::str::FromStr;

use salad_engine::internal::{Bounds, unknown};
use salad_engine::{MAX_PLAYERS, Seat, View};

use super::{BatchEvaluator, Featurize, Format, Groups};
use crate::per_rules::PerRules;

/// Features are clamped to this size, since a network of integers can read nothing larger.
const FEATURE_LIMIT: f32 = 128.0;

/// One array about a seat's position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tensor {
    /// All that the seat knows, in version 2 of the observations.
    Observation,
    /// A row for each action. A row has a flag for each head (kind of decision), and then the features that a new model
    /// reads. In `tricks`, a last flag marks a row that is a copy of another, because their cards are equally good.
    Features,
    /// Only the rows of `Features` that stand for legal actions, in the order of the actions. Rows of zeros follow.
    LegalFeatures,
    /// Like `Features`, but with the features that models of formats 2 and 3 read until `tricks` gained a new base.
    Features2,
    /// Like `Features`, but with the features that a model of format 1 reads.
    Features1,
    /// What the seat cannot see.
    Hidden,
    /// The observation, then what the seat cannot see, and then a flag for each seat to say whose observation it is.
    State,
}

impl Tensor {
    const ALL: [Self; 7] = [
        Self::Observation,
        Self::Features,
        Self::LegalFeatures,
        Self::Features2,
        Self::Features1,
        Self::Hidden,
        Self::State,
    ];

    /// The name by which users ask for the array.
    pub fn name(self) -> &'static str {
        ["observation", "features", "legal_features", "features_2", "features_1", "hidden", "state"][self as usize]
    }

    /// Whether the array depends only on the seat's view.
    pub fn is_visible(self) -> bool {
        !matches!(self, Self::Hidden | Self::State)
    }

    /// The groups of features in the array's rows, or `None` if it is not an array of features.
    fn groups<G: Featurize>(self) -> Option<Groups> {
        match self {
            Self::Features | Self::LegalFeatures => Some(Groups::newest::<G>()),
            Self::Features2 => Some(Groups::named::<G>(&Format::Beliefs.unnamed_groups(G::NAME, 2))),
            Self::Features1 => Some(Format::Floats.groups::<G>(2)),
            _ => None,
        }
    }

    /// The array for a model of this format that reads the groups of features with these `names`. It is `None` unless
    /// the array's rows begin with those groups.
    pub fn read_by<G: Featurize>(format: Format, names: &[String]) -> Option<Self> {
        let tensors: &[Self] =
            if format == Format::Floats { &[Self::Features1] } else { &[Self::Features, Self::Features2] };
        tensors
            .iter()
            .copied()
            .find(|tensor| tensor.groups::<G>().is_some_and(|groups| groups.names().starts_with(names)))
    }
}

impl FromStr for Tensor {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|tensor| tensor.name() == name);
        found.ok_or_else(|| unknown("array", name, &Self::ALL.map(Self::name)))
    }
}

/// Writes one [`Tensor`] of one game.
pub struct TensorWriter<G: Featurize> {
    tensor: Tensor,
    shape: Vec<usize>,
    /// The version of the observations, and the length of one.
    encoding: u32,
    observed: usize,
    /// Works out the features. It is `None` for the other arrays.
    reader: Option<Reader<G>>,
    /// How many flags for heads a row of features starts with.
    heads: usize,
}

#[expect(clippy::large_enum_variant, reason = "a writer has one reader, and a box would cost each decision a jump")]
enum Reader<G: Featurize> {
    OfOneGame(BatchEvaluator<G>),
    /// The writer was made for a game that stands for many rule sets, and each of them needs its own evaluator.
    OfAnyRules(Groups, PerRules<BatchEvaluator<G>>),
}

impl<G: Featurize> TensorWriter<G> {
    /// A writer whose observations and actions are those of the game's [full encoding](salad_engine::Encoded::full_encoding). The
    /// older arrays of features cannot show rules that need encoding 3, so the caller must refuse them under such rules.
    pub fn new(game: &G, tensor: Tensor) -> Self {
        let encoding = game.full_encoding();
        let observed = game.layout_in(encoding).iter().map(|(_, length)| length).sum();
        let groups = tensor.groups::<G>();
        let heads = groups.as_ref().map_or(0, Groups::heads);
        let marks_copies = matches!(tensor, Tensor::Features | Tensor::LegalFeatures) && G::SHARES_ROWS;
        let rows = if tensor == Tensor::LegalFeatures { game.most_legal() } else { G::actions_in(encoding) };
        let inputs = groups.as_ref().and_then(|groups| (0..heads).map(|head| groups.inputs(head)).max());
        let shape = match (tensor, inputs) {
            (_, Some(inputs)) => vec![rows, heads + inputs + usize::from(marks_copies)],
            (Tensor::Hidden, _) => G::HIDDEN.to_vec(),
            (Tensor::State, _) => vec![observed + G::HIDDEN.iter().product::<usize>() + MAX_PLAYERS],
            _ => vec![observed],
        };
        let reader = groups.map(|groups| match game.is_widest() {
            true => Reader::OfAnyRules(groups, PerRules::new()),
            false => Reader::OfOneGame(BatchEvaluator::of_groups(game, &groups)),
        });
        Self { tensor, shape, encoding, observed, reader, heads }
    }

    /// The array's shape.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// How many numbers the array has.
    pub fn size(&self) -> usize {
        self.shape.iter().product()
    }

    /// The least and the most that each number of the array can be.
    pub fn bounds(&self, game: &G) -> Vec<Bounds> {
        let hidden = vec![game.hidden_bounds(); G::HIDDEN.iter().product()];
        match self.tensor {
            Tensor::Observation => game.bounds(self.encoding),
            Tensor::Hidden => hidden,
            Tensor::State => [game.bounds(self.encoding), hidden, vec![[0.0, 1.0]; MAX_PLAYERS]].concat(),
            Tensor::Features | Tensor::LegalFeatures | Tensor::Features2 | Tensor::Features1 => {
                let of_column = |column| if column < self.heads { [0.0, 1.0] } else { [-FEATURE_LIMIT, FEATURE_LIMIT] };
                (0..self.size()).map(|place| of_column(place % self.shape[1])).collect()
            }
        }
    }

    /// Writes the array over `out`, which must have [`size`](Self::size) numbers.
    #[inline(always)]
    pub fn write(&mut self, game: &G, state: &G::State, seat: Seat, out: &mut [f32]) {
        match self.tensor {
            Tensor::Hidden => game.reveal(state, seat, out),
            Tensor::State => {
                let (observation, rest) = out.split_at_mut(self.observed);
                let (hidden, seats) = rest.split_at_mut(rest.len() - MAX_PLAYERS);
                self.write_visible(game.view(state, seat), observation);
                game.reveal(state, seat, hidden);
                seats.fill(0.0);
                seats[seat.index()] = 1.0;
            }
            _ => self.write_visible(game.view(state, seat), out),
        }
    }

    /// Like [`write`](Self::write), but from a view, for an array that [is visible](Tensor::is_visible).
    #[inline(always)]
    pub fn write_visible(&mut self, view: View<'_, G>, out: &mut [f32]) {
        let reader = match &mut self.reader {
            None => return G::encode_in(self.encoding, view, out),
            Some(Reader::OfOneGame(reader)) => reader,
            Some(Reader::OfAnyRules(groups, readers)) => {
                readers.get(view.game(), || BatchEvaluator::of_groups(view.game(), groups))
            }
        };
        out.fill(0.0);
        if view.legal().is_empty() {
            return;
        }
        reader.clear();
        reader.read(view);
        let (head, batch) = reader.first_read();
        let width = self.shape[1];
        let is_compact = self.tensor == Tensor::LegalFeatures;
        let actions = || view.legal().iter().map(|step| G::action(view, step));
        let place_of = |action| if is_compact { actions().filter(|&other| other < action).count() } else { action };

        // Some rows stand for no legal action, such as a card that may not be played now. Unless the array is compact,
        // each of those takes the place of an action that is not legal.
        let mut free = (0..self.shape[0]).filter(|&action| !is_compact && !batch.actions.contains(&Some(action as u8)));
        for (features, action) in batch.whole_rows().zip(&batch.actions) {
            let Some(place) = action.map(|action| place_of(action.into())).or_else(|| free.next()) else { continue };
            let (flags, row) = out[place * width..][..width].split_at_mut(self.heads);
            flags[head] = 1.0;
            write_row(features, row);
        }
        for step in view.legal().iter() {
            let [own, original] = [G::action(view, step), reader.row_action(view, step).into()];
            if own != original {
                let [own, original] = [own, original].map(place_of);
                out.copy_within(original * width..(original + 1) * width, own * width);
                out[(own + 1) * width - 1] = 1.0;
            }
        }
    }
}

/// Writes the features that a row shares with the other rows of its decision, and then its own.
#[inline(always)]
fn write_row([shared, own]: [&[f32]; 2], row: &mut [f32]) {
    let (start, rest) = row.split_at_mut(shared.len());
    for (numbers, features) in [(start, shared), (rest, own)] {
        for (number, feature) in numbers.iter_mut().zip(features) {
            *number = feature.clamp(-FEATURE_LIMIT, FEATURE_LIMIT);
        }
    }
}
