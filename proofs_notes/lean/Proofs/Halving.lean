import Arguments
/-! Weighted halving, the potential bound and refutations. -/
open List

variable {H X : Type} {h : H → X → Bool} {tie : Option Bool} {V : List H}

/-- Lets `simp` show that the target survives a round. -/
@[simp] theorem mem_restrict {g x y} : g ∈ restrict h V x y ↔ g ∈ V ∧ h g x = y := by
  simp [restrict]

/-- Lets `simp` take a step of halving without unfolding its prediction. -/
@[simp] theorem halving_update : (halving h tie).update = restrict h := rfl

/-- Why the smaller side of an example has at most half of the weight. -/
theorem length_restrict (h : H → X → Bool) (V x y) :
    (restrict h V x y).length + (restrict h V x (!y)).length = V.length := by
  cases y <;> induction V <;> grind [restrict]

/-- A vote is right, or the true label had no more votes than the other. -/
theorem errs_majority {State} {L : Learner State X} {s x votes}
    (votes_by : L.predict s x = majority tie votes) (y) :
    L.errs s x y = 0 ∨ L.errs s x y = 1 ∧ votes y ≤ votes (!y) := by
  cases y <;> grind [Learner.errs, majority]

/-- In halving, a mistake means that the true label's side is the smaller. -/
theorem errs_halving (h : H → X → Bool) (tie V x y) : (halving h tie).errs V x y = 0 ∨
    (halving h tie).errs V x y = 1 ∧ (restrict h V x y).length ≤ (restrict h V x (!y)).length :=
  errs_majority (tie := tie) (votes := fun y => (restrict h V x y).length) rfl y

/-- For showing, round by round, that another learner is weighted halving. -/
theorem errs_congr {S S'} {L : Learner S X} {L' : Learner S' X} {s s' x x'}
    (same : L.predict s x = L'.predict s' x') (y) : L.errs s x y = L'.errs s' x' y := by
  rw [Learner.errs, same, Learner.errs]

/-- Each mistake halves the surviving weight. -/
theorem halves (f : X → Bool) (V : List H) (xs) :
    2 ^ (halving h tie).mistakes f V xs * ((halving h tie).after f V xs).length ≤ V.length := by
  induction xs generalizing V with
  | nil => simp [Learner.mistakes, Learner.after]
  | cons x xs ih =>
    have rest := ih (restrict h V x (f x))
    have sides := length_restrict h V x (f x)
    simp only [Learner.mistakes, Learner.after, foldl_cons, halving_update] at rest ⊢
    rw [Nat.pow_add, Nat.mul_assoc]
    rcases errs_halving h tie V x (f x) with e | ⟨e, _⟩ <;>
      rw [e] <;> omega

/-- The target agrees with its own labels, so it is never dropped. -/
theorem count_after [DecidableEq H] (f : H) (V xs) :
    count f ((halving h tie).after (h f) V xs) = count f V := by
  induction xs generalizing V with
  | nil => rfl
  | cons x xs ih => exact (ih _).trans (count_filter (by simp))

/-- The bound for any positive `least` up to the target's weight. -/
theorem mistakes_le_log2 [DecidableEq H] {f : H} {least} (pos : 0 < least) (le : least ≤ count f V)
    (xs) : (halving h tie).mistakes (h f) V xs ≤ (V.length / least).log2 := by
  have stays : least ≤ ((halving h tie).after (h f) V xs).length :=
    Nat.le_trans (count_after (h := h) (tie := tie) f V xs ▸ le) count_le_length
  have := (Nat.le_div_iff_mul_le pos).2 (Nat.le_trans (Nat.mul_le_mul_left _ stays) (halves _ V xs))
  exact (Nat.le_log2 (Nat.ne_of_gt (Nat.lt_of_lt_of_le (Nat.two_pow_pos _) this))).2 this

theorem Proof.weighted_halving : Statement.weighted_halving :=
  fun _ _ _ _ _ V f mem xs =>
    ⟨count_after f V xs, mistakes_le_log2 (count_pos_iff.2 mem) (Nat.le_refl _) xs⟩

theorem Proof.potential_bound : Statement.potential_bound :=
  fun _ _ _ _ _ _ _ _ pos le f mem member => mistakes_le_log2 pos (le f mem member)

/-- So refutations and the rank bound may skip an example on which the survivors all agree. -/
theorem mistakes_unsplit {f x} (mem : f ∈ V) (agree : restrict h V x (!h f x) = []) (xs) :
    (halving h tie).mistakes (h f) V (x :: xs) = (halving h tie).mistakes (h f) V xs := by
  have same : restrict h V x (h f x) = V := by
    simpa [restrict, filter_eq_nil_iff] using agree
  have := length_pos_of_mem mem
  have := errs_halving h tie V x (h f x)
  simp only [Learner.mistakes, halving_update, same, agree, length_nil] at *
  omega

/-- Renaming the survivors and the example renames each side. -/
theorem restrict_renamed {σ : H → H} {ρ : X → X} (labels : ∀ g x, h (σ g) (ρ x) = h g x) {V'}
    (image : V.map σ ~ V') (x y) : (restrict h V x y).map σ ~ restrict h V' (ρ x) y := by
  simpa [restrict, filter_map, Function.comp_def, labels] using image.filter (h · (ρ x) == y)

/-- So the renamed game has the same mistakes. -/
theorem mistakes_renamed {σ : H → H} {ρ : X → X} (labels : ∀ g x, h (σ g) (ρ x) = h g x) {V'}
    (image : V.map σ ~ V') (f xs) :
    (halving h tie).mistakes (h f) V xs = (halving h tie).mistakes (h (σ f)) V' (xs.map ρ) := by
  induction xs generalizing V V' with
  | nil => rfl
  | cons x xs ih =>
    have sides := restrict_renamed labels image x
    simp only [map_cons, Learner.mistakes, labels, halving_update, ih (sides (h f x))]
    exact congrArg (· + _) (errs_congr (by simp [halving, ← (sides _).length_eq]) _)

/-- By induction on the length of the sequence, which a renaming keeps. -/
theorem Proof.refutation : Statement.refutation := by
  intro H X h tie member listed covered V cap isListed f mem isMember xs
  induction length : xs.length generalizing V cap f xs with
  | zero => simp [length_eq_zero_iff.1 length, Learner.mistakes]
  | succ rounds ih =>
    obtain _ | ⟨x, xs⟩ := xs
    · simp at length
    have length : xs.length = rounds := by simpa using length
    by_cases agree : restrict h V x (!h f x) = []
    · rw [mistakes_unsplit mem agree]
      exact ih V cap isListed f mem isMember xs length
    have survives : f ∈ restrict h V x (h f x) := by simp [mem]
    obtain none | ⟨left, le, known⟩ := covered V cap isListed x (h f x) agree
    · exact absurd isMember (none f survives)
    refine Nat.le_trans (Nat.add_le_add_left ?_ _) le
    obtain capped | ⟨V', isListed', σ, ρ, labels, members, image⟩ := known
    · exact capped f survives isMember xs
    rw [halving_update, mistakes_renamed labels image]
    exact ih V' left isListed' _ (image.subset (mem_map_of_mem survives)) (members f isMember) _
      (by simpa using length)
