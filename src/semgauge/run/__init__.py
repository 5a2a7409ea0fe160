"""Takes a job from chunks of input to rows of numbers, on any number of workers."""
