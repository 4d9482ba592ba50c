import Arguments
/-! Counting in {0,1}^n, one coordinate at a time. -/
open List

variable {n : Nat}

/-- For inductions on n: a vector is its last coordinate and the rest. -/
theorem exists_cons (g : BitVec (n + 1)) : ∃ b rest, g = BitVec.cons b rest :=
  ⟨_, _, (BitVec.cons_msb_setWidth g).symm⟩

/-- Lets `simp` tell vectors apart by their coordinates, as `nodup_cube` needs. -/
@[simp] theorem cons_inj {a b} {f g : BitVec n} :
    BitVec.cons a f = BitVec.cons b g ↔ a = b ∧ f = g :=
  ⟨fun e => ⟨by simpa using congrArg BitVec.msb e, by simpa using congrArg (BitVec.setWidth n) e⟩,
    by simp +contextual⟩

/-- So what is proved of the members of `cube` holds of every vector. -/
@[simp] theorem mem_cube (g : BitVec n) : g ∈ cube n := by
  induction n with
  | zero => simp [cube, BitVec.of_length_zero]
  | succ n ih =>
    obtain ⟨b, g, rfl⟩ := exists_cons g
    cases b <;> simp [cube, ih]

/-- The total weight of the uniform prior. -/
theorem length_cube (n) : (cube n).length = 2 ^ n := by
  induction n <;> grind [cube]

/-- For counting vectors by induction on n. -/
theorem countP_cube (p : BitVec (n + 1) → Bool) : (cube (n + 1)).countP p =
    (cube n).countP (fun g => p (.cons false g)) + (cube n).countP (fun g => p (.cons true g)) := by
  simp [cube, countP_map, Function.comp_def]

/-- `cube` lists each vector once, so the lengths of its sublists are sizes of sets. -/
theorem nodup_cube (n) : (cube n).Nodup := by
  induction n with
  | zero => simp [cube]
  | succ n ih =>
    rw [cube, nodup_append]
    refine ⟨ih.map _ (by simp), ih.map _ (by simp), by simp⟩

/-- With the next, lets `simp` work out a weight one coordinate at a time. -/
@[simp] theorem weight_nil (g : BitVec 0) : weight g = 0 := rfl

/-- The step of those inductions. -/
@[simp] theorem weight_cons (b) (g : BitVec n) : weight (.cons b g) = weight g + b.toNat := by
  have : (range n).countP (BitVec.cons b g).getLsbD = (range n).countP g.getLsbD :=
    countP_congr (by grind)
  rw [weight, weight, range_succ, countP_append, this]
  cases b <;> simp [-BitVec.getLsbD_eq_getElem, BitVec.getLsbD_cons]

/-- For the case of `choose_le_splits` in which the last coordinate is spare. -/
theorem weight_le (g : BitVec n) : weight g ≤ n :=
  Nat.le_trans countP_le_length (by simp)

/-- For using membership of PAR(k) without unfolding it. -/
@[simp] theorem mem_PAR {k} {f : BitVec n} : f ∈ PAR n k ↔ weight f ≤ k := by simp [PAR]

/-- What holds of parities holds of examples too. -/
theorem dot_comm (f x : BitVec n) : dot f x = dot x f := by simp [dot, BitVec.and_comm]

/-- The step of the induction in `dot_xor`. -/
@[simp] theorem dot_cons (a b) (f x : BitVec n) :
    dot (.cons a f) (.cons b x) = (dot f x ^^ (a && b)) := by
  cases a <;> cases b <;> simp [dot] <;> grind

/-- Linearity, on which the pair count, elimination and the rank bound all rest. -/
theorem dot_xor (f g x : BitVec n) : dot (f ^^^ g) x = (dot f x ^^ dot g x) := by
  induction n with
  | zero => rfl
  | succ n ih =>
    obtain ⟨⟨a, f, rfl⟩, ⟨b, g, rfl⟩, c, x, rfl⟩ := And.intro (exists_cons f)
      (And.intro (exists_cons g) (exists_cons x))
    cases a <;> cases b <;> cases c <;> simp [ih]

/-- For the empty sum of examples, and for an equation that reduces to 0. -/
@[simp] theorem dot_zero (f : BitVec n) : dot f 0#n = false := by
  simpa [dot_comm] using dot_xor 0 0 f

/-- For reading a coordinate of a renamed vector. -/
@[simp] theorem getLsbD_vector (bit : Nat → Bool) (n i) :
    (vector bit n).getLsbD i = (decide (i < n) && bit i) := by
  induction n <;> grind [vector]

/-- `choose t 0` does not compute while `t` is a variable. -/
@[simp] theorem choose_zero (t) : choose t 0 = 1 := by cases t <;> rfl

/-- For the next lemma, whose induction steps beyond the edge of Pascal's triangle. -/
theorem choose_eq_zero {t k} (lt : t < k) : choose t k = 0 := by
  fun_induction choose t k <;> grind

/-- For the edge cases of the least weight of the pairs. -/
theorem choose_self (t) : choose t t = 1 := by
  induction t <;> simp_all [choose, choose_eq_zero]

/-- For applying Pascal's rule under a sum. -/
theorem sum_map_add {α} (l : List α) (a b : α → Nat) :
    (l.map fun i => a i + b i).sum = (l.map a).sum + (l.map b).sum := by
  induction l <;> grind

/-- For taking a block's power of 2 out of the total. -/
theorem sum_map_mul {α} (l : List α) (c) (a : α → Nat) :
    (l.map fun i => c * a i).sum = c * (l.map a).sum := by
  induction l <;> grind

/-- Pascal's rule for the size of PAR(k), which is also the step of the volume bound. -/
theorem length_PAR_succ (n k) :
    (PAR (n + 1) (k + 1)).length = (PAR n (k + 1)).length + (PAR n k).length := by
  simp [PAR, ← countP_eq_length_filter, countP_cube]

/-- The base of the same inductions. -/
theorem length_PAR_zero (n) : (PAR n 0).length = 1 := by
  induction n <;> simp_all [PAR, ← countP_eq_length_filter, countP_cube]
  rfl

/-- The total weight of halving on PAR(k), and the volume of one member. -/
theorem length_PAR (n k) : (PAR n k).length = ((range (k + 1)).map (choose n)).sum := by
  induction n generalizing k with
  | zero => simp [PAR, cube, range_succ_eq_map, Function.comp_def, choose, map_const']
  | succ n ih =>
    cases k with
    | zero => simp [length_PAR_zero]
    | succ k =>
      rw [length_PAR_succ, ih, ih, range_succ_eq_map (n := k + 1)]
      simp [Function.comp_def, choose, sum_map_add]
      omega

/-- The estimate that turns Theorem 2.6's bound into O(k log n). -/
theorem length_PAR_le (n k) : (PAR n k).length ≤ (n + 1) ^ k := by
  induction n generalizing k with
  | zero => simp [PAR, cube]
  | succ n ih =>
    cases k with
    | zero => simp [length_PAR_zero]
    | succ k =>
      have := Nat.mul_le_mul_right (n + 2) (Nat.pow_le_pow_left (Nat.le_succ (n + 1)) k)
      grind [length_PAR_succ, ih k, ih (k + 1)]
