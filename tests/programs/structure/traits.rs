mod physics {
    pub trait Step {
        fn advance(&self) -> f64;
    }

    pub struct Grid<T>(pub T);

    #[inline(always)]
    fn damp(x: f64) -> f64 {
        x * 0.37
    }

    impl<T: Copy + Into<f64>> Step for Grid<T> {
        #[inline(never)]
        fn advance(&self) -> f64 {
            damp(self.0.into())
        }
    }
}

fn main() {
    use physics::Step;
    println!("{}", physics::Grid(std::env::args().count() as f32).advance());
}
