import Proofs.StateGraphs
/-! Potentials: the method, sums over the variables, and the logarithm of a ratio. -/
open List

variable {α : Type} {ℝ : Reals}

/-- What `Reals` asks for can be had, so the statements about it are not empty. -/
example : Reals := { type := Rat, of := id, of_add := fun _ _ => rfl }

/-- For the base of each induction: a game of no rounds loses nothing. -/
theorem Reals.of_zero (ℝ : Reals) : ℝ.of 0 ≤ 0 := by
  have := ℝ.of_add 0 0
  rw [Rat.add_zero] at this
  grind

theorem Proof.potential_method : Statement.potential_method := by
  intro ℝ State X P f invariant Φ drops s b holds rounds allows
  induction rounds generalizing s b with
  | nil => exact Std.le_trans ℝ.of_zero (drops s b holds).1
  | cons round rounds ih =>
    obtain ⟨b', spent, rest⟩ := allows.rest
    obtain ⟨holds, drop⟩ := (drops s b holds).2 _ _ b' spent
    have := ih _ _ holds rest
    rw [Player.total, ℝ.of_add]
    grind

/-- For the end of a game: a piece is not negative if none of its terms is. -/
theorem sum_nonneg {l : List α} {a : α → ℝ.type} (each : ∀ i ∈ l, 0 ≤ a i) : 0 ≤ (l.map a).sum := by
  induction l with
  | nil => exact Std.le_refl _
  | cons i l ih =>
    rw [forall_mem_cons] at each
    have := ih each.2
    have := each.1
    rw [map_cons, sum_cons]
    grind

/-- The inequalities of the single variables add up. -/
theorem sum_drops {l : List α} {lowest old new vote : α → ℝ.type}
    (each : ∀ i ∈ l, lowest i ≤ old i - new i - vote i) :
    (l.map lowest).sum ≤ (l.map old).sum - (l.map new).sum - (l.map vote).sum := by
  induction l with
  | nil =>
    simp only [map_nil, sum_nil]
    grind
  | cons i l ih =>
    rw [forall_mem_cons] at each
    have := ih each.2
    have := each.1
    simp only [map_cons, sum_cons]
    grind

/-- The votes that were taken off and the bound that was put back cancel. -/
theorem round_and_rest {loss total back votes lowest old new ψ ψ' : ℝ.type} :
    total ≤ new + ψ' → back ≤ votes → lowest ≤ old - new - votes →
    loss ≤ back + lowest + ψ - ψ' → loss + total ≤ old + ψ := by
  grind only

theorem Proof.potential_for_rules : Statement.potential_for_rules := by
  intro ℝ W Z U R label n u pieces domain shared nonneg drops z b w isShared inDomain rounds allows
  induction rounds generalizing z b w with
  | nil =>
    obtain ⟨p, mem, cells, scalars⟩ := nonneg
    have := sum_nonneg fun i (mem : i ∈ range n) => cells _ (inDomain i (mem_range.1 mem))
    have := scalars z b isShared
    have := ℝ.of_zero
    clear drops
    exact ⟨p, mem, by rw [Player.total]; grind only⟩
  | cons round rounds ih =>
    obtain ⟨x, y⟩ := round
    obtain ⟨b', spent, rest⟩ := allows.rest
    have step := drops z b ((range n).map fun i => ((w i, u i), x i)) isShared (by simpa)
      map_map y b'
    simp only [Move.truth, Move.outcome, map_map, forall_mem_map, Function.comp_def] at step
    obtain ⟨isShared, stays, earlier⟩ := step spent
    obtain ⟨new, mem, later⟩ := ih _ b' _ isShared (fun i lt => stays i (mem_range.2 lt)) rest
    obtain ⟨old, mem, vote, lowest, back, votes, each, enough⟩ := earlier new mem
    refine ⟨old, mem, ?_⟩
    rw [Player.total, ℝ.of_add]
    exact round_and_rest later votes (sum_drops each) enough

/-- The wrong labels that are left never grow. -/
theorem Budget.wrong_le {b b' : Budget} {isWrong} (spent : b' ∈ b.spend isWrong) :
    b'.wrong ≤ b.wrong := by
  grind [Budget.spend]

/-- The total weight is at least the target's, so their ratio is at least 1. -/
theorem le_sum {l : List Nat} {w : Nat → Rat} (nonneg : ∀ i ∈ l, 0 ≤ w i) :
    0 ≤ (l.map w).sum ∧ ∀ j ∈ l, w j ≤ (l.map w).sum := by
  induction l <;> grind

/-- Scaling the weights that are off and those that are on scales their two totals. -/
theorem sum_scaled (l : List Nat) (w : Nat → Rat) (x : Nat → Bool) (c : Bool → Rat) :
    (l.map fun i => c (x i) * w i).sum = c false * (l.map w).sum +
      (c true - c false) * (l.map fun i => if x i then w i else 0).sum := by
  induction l with
  | nil => grind
  | cons i l ih => cases on : x i <;> simp only [map_cons, sum_cons, ih, on] <;> grind

/-- The new ratio is the old one times a factor that depends on the share `on / W` alone. -/
theorem ratio_scaled {W on w c c₀ c₁ : Rat} (_ : W ≠ 0) (_ : w ≠ 0) (_ : c ≠ 0) :
    (c₀ * W + (c₁ - c₀) * on) / (c * w) = W / w * ((c₀ * (1 - on / W) + c₁ * (on / W)) / c) := by
  grind only

theorem Proof.log_potential : Statement.log_potential := by
  intro ℝ log ψ P f n j m sum Fair lt product sign nonneg step w b fair
  have atLeastOne {w b} (fair : Fair w b) : 0 < sum w ∧ 1 ≤ sum w / w j := by
    have : w j ≤ sum w := (le_sum fun i mem => fair.2.1 i (mem_range.1 mem)).2 j (mem_range.2 lt)
    exact ⟨Std.lt_of_lt_of_le fair.1 this,
      Rat.not_lt.1 fun less => by have := (Rat.div_lt_iff fair.1).1 less; grind only⟩
  refine potential_method ℝ _ _ P f Fair (fun w b => log (sum w / w j) + ψ b)
    (fun w b fair => ⟨?_, fun x y b' spent => ?_⟩) w b fair
  · have := sign _ (atLeastOne fair).2
    have := nonneg b
    grind only
  obtain ⟨c, scaled, factors, kept, drop⟩ := step w b fair x y b' spent
  have stillFair : Fair (P.update w x y) b' := ⟨scaled j lt ▸ Rat.mul_pos kept fair.1,
    fun i lt => scaled i lt ▸ Rat.mul_nonneg (factors _) (fair.2.1 i lt),
    Nat.le_trans (Budget.wrong_le spent) fair.2.2⟩
  refine ⟨stillFair, ?_⟩
  obtain ⟨total, before⟩ := atLeastOne fair
  have after := (atLeastOne stillFair).2
  have sums : sum (P.update w x y) = _ := (congrArg List.sum (map_congr_left
    fun i mem => scaled i (mem_range.1 mem))).trans (sum_scaled (range n) w x c)
  generalize isFactor : (c false * (1 - _) + c true * _) / c (x j) = factor at drop
  have ratio : sum (P.update w x y) / P.update w x y j = sum w / w j * factor := by
    rw [sums, scaled j lt, ← isFactor]
    exact ratio_scaled (Rat.ne_of_gt total) (Rat.ne_of_gt fair.1) (Rat.ne_of_gt kept)
  have positive : 0 < sum w / w j := Std.lt_of_lt_of_le (by decide) before
  rw [ratio] at after ⊢
  rw [product _ _ positive ((Rat.mul_pos_iff_of_pos_left positive).1
    (Std.lt_of_lt_of_le (by decide) after))]
  grind only
