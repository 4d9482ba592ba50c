import Proofs.Halving
/-! Mistake trees, shattered sets and the standard optimal algorithm. -/
open List

variable {H X : Type} {h : H → X → Bool} {domain : List X} {V : List H} {d : Nat}

/-- For taking a tree apart, and building one, without unfolding `hasTree`. -/
theorem hasTree_succ : hasTree h domain V (d + 1) ↔
    ∃ x ∈ domain, ∀ y, hasTree h domain (restrict h V x y) d := by
  simp [hasTree]

/-- The counting bound, which also shows that `depths` counts far enough. -/
theorem two_pow_le_of_tree (tree : hasTree h domain V d) : 2 ^ d ≤ V.length := by
  induction d generalizing V with
  | zero => cases V <;> simp_all [hasTree]
  | succ d ih =>
    obtain ⟨x, _, sides⟩ := hasTree_succ.1 tree
    have := ih (sides false)
    have := ih (sides (!false))
    have := length_restrict h V x false
    omega

/-- For rounds without a mistake, and for `depths`: a tree may be cut short or gain members. -/
theorem hasTree_mono {V' d'} (tree : hasTree h domain V d) (sub : V ⊆ V') (le : d' ≤ d) :
    hasTree h domain V' d' := by
  induction d' generalizing V V' d with
  | zero =>
    have := Nat.lt_of_lt_of_le (Nat.two_pow_pos d) (two_pow_le_of_tree tree)
    cases V' <;> simp_all [hasTree]
  | succ d' ih =>
    obtain ⟨d, rfl⟩ : ∃ e, d = e + 1 := ⟨d - 1, by omega⟩
    obtain ⟨x, mem, sides⟩ := hasTree_succ.1 tree
    exact hasTree_succ.2 ⟨x, mem, fun y => ih (sides y) (filter_subset _ sub) (by omega)⟩

/-- For reading a count of depths as the first depth that has no tree. -/
theorem lt_countP_range {p : Nat → Bool} (initial : ∀ i j, p j → i ≤ j → p i) (size d) :
    d < (range size).countP p ↔ d < size ∧ p d := by
  induction size generalizing d with
  | zero => simp
  | succ size ih =>
    rw [range_succ, countP_append, countP_singleton]
    split
    · rw [countP_eq_length.2 (by grind)]
      grind
    · grind

/-- So `depths` is 1 more than the deepest tree. -/
theorem hasTree_iff : hasTree h domain V d ↔ d < depths h domain V := by
  rw [depths, lt_countP_range fun _ _ tree => hasTree_mono tree (Subset.refl _)]
  exact ⟨fun tree =>
    ⟨Nat.lt_of_lt_of_le Nat.lt_two_pow_self (two_pow_le_of_tree tree), tree⟩, (·.2)⟩

/-- After a mistake both sides have a tree as deep as the rest of the game, which makes a deeper. -/
theorem tree_of_mistakes {tie f xs} (mem : f ∈ V) (sub : xs ⊆ domain) :
    hasTree h domain V ((soa h domain tie).mistakes (h f) V xs) := by
  induction xs generalizing V with
  | nil => simpa [Learner.mistakes, hasTree] using ne_nil_of_mem mem
  | cons x xs ih =>
    have rest := ih (V := restrict h V x (h f x)) (by simp [mem]) (cons_subset.1 sub).2
    rw [Learner.mistakes, Nat.add_comm]
    rcases errs_majority (L := soa h domain tie) (s := V) (x := x) (tie := tie)
      (votes := fun y => depths h domain (restrict h V x y)) rfl (h f x) with e | ⟨e, le⟩ <;> rw [e]
    · exact hasTree_mono rest filter_sublist.subset (Nat.le_refl _)
    refine hasTree_succ.2 ⟨x, (cons_subset.1 sub).1, fun y => ?_⟩
    obtain rfl | rfl : y = h f x ∨ y = !h f x := by cases y <;> simp
    · exact rest
    · exact hasTree_iff.2 (Nat.lt_of_lt_of_le (hasTree_iff.1 rest) le)

/-- The adversary walks down the tree, always against the prediction. -/
theorem mistakes_of_tree {State} (L : Learner State X) (s) (tree : hasTree h domain V d) :
    ∃ f ∈ V, ∃ xs ⊆ domain, L.mistakes (h f) s xs = d := by
  induction d generalizing V s with
  | zero =>
    obtain ⟨f, mem⟩ := exists_mem_of_length_pos (two_pow_le_of_tree tree)
    exact ⟨f, mem, [], nil_subset _, rfl⟩
  | succ d ih =>
    obtain ⟨x, inDomain, sides⟩ := hasTree_succ.1 tree
    obtain ⟨y, wrong⟩ : ∃ y, L.predict s x ≠ some y := by
      rcases L.predict s x with _ | _ | _ <;> decide
    obtain ⟨f, mem, xs, sub, forced⟩ := ih (L.update s x y) (sides y)
    obtain ⟨inV, rfl⟩ := mem_restrict.1 mem
    exact ⟨f, inV, x :: xs, cons_subset.2 ⟨inDomain, sub⟩, by
      simp [Learner.mistakes, Learner.errs, wrong, forced, Nat.add_comm]⟩

theorem Proof.littlestone : Statement.littlestone :=
  fun _ _ _ _ _ => ⟨fun _ => hasTree_iff,
    fun _ _ mem _ sub => hasTree_iff.1 (tree_of_mistakes mem sub),
    fun _ L s _ => mistakes_of_tree L s⟩

theorem Proof.shattered_set_is_tree : Statement.shattered_set_is_tree := by
  intro H X h domain V xs sub shatters
  induction xs generalizing V with
  | nil =>
    obtain ⟨g, mem, _⟩ := shatters [] rfl
    simpa [hasTree] using ne_nil_of_mem mem
  | cons x xs ih =>
    refine hasTree_succ.2 ⟨x, (cons_subset.1 sub).1, fun y => ih _ (cons_subset.1 sub).2 ?_⟩
    intro labels length
    obtain ⟨g, mem, fits⟩ := shatters (y :: labels) (by simpa)
    exact ⟨g, by simp_all⟩

theorem Proof.counting_bound : Statement.counting_bound :=
  fun H X h V => ⟨fun _ _ => two_pow_le_of_tree, fun xs shatters =>
    two_pow_le_of_tree (shattered_set_is_tree H X h xs V xs (Subset.refl _) shatters)⟩
