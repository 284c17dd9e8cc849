//! The part of [`Setup`](super::Setup) that is the same in both food games.

/// Declares the shared methods. The closure makes a game with the rules of `$game` and the foods of `$deck`. The macro
/// then gives the new game the knowledge profiles that the old one held.
macro_rules! food_setup {
    (|$game:ident, $deck:ident| $new:expr) => {
        fn rules(&self) -> &Self::Rules {
            self.rules()
        }

        fn with_deck(&self, $deck: &salad_engine::food::Deck) -> salad_base::Result<Self> {
            let $game = self;
            Ok(self.profiles().try_fold($new?, Self::with_profile)?)
        }

        fn with_profile(self, profile: &salad_engine::food::Profile) -> salad_base::Result<Self> {
            Ok(self.with_profile(profile)?)
        }

        fn reseat(
            &self,
            state: &mut Self::State,
            seat: salad_engine::Seat,
            knowledge: salad_engine::food::Knowledge,
            rng: &mut salad_engine::Rng,
        ) {
            self.reseat(state, seat, knowledge, rng);
        }
    };
}

pub(super) use food_setup;
