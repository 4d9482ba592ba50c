import Proofs.Halving
import Proofs.Vectors
/-! The mistake bound of Theorem 2.6, and the least weight of its prior. -/
open List

variable {α : Type} {n : Nat}

/-- For undoing the learner's grouping of the parities by their answers. -/
theorem sum_eraseDups [BEq α] [LawfulBEq α] (a : α → Nat) :
    ∀ l : List α, (l.eraseDups.map fun c => count c l * a c).sum = (l.map a).sum
  | [] => rfl
  | c :: l => by
    have : (l.filter (!· == c)).length < l.length + 1 := Nat.lt_succ_of_le (length_filter_le ..)
    have split : (l.map a).sum = count c l * a c + ((l.filter (!· == c)).map a).sum := by
      clear this
      induction l <;> grind
    rw [eraseDups_cons, map_cons, sum_cons, map_cons, sum_cons, split,
      ← sum_eraseDups a (l.filter (!· == c)), map_congr_left (g := fun d =>
        count d (l.filter (!· == c)) * a d) (by grind [mem_eraseDups, count_filter])]
    grind
termination_by l => l.length

/-- The sum of r · s is the number of pairs that agree with every label. -/
theorem pairCount_eq (k) (seen : List (BitVec n × Bool)) :
    pairCount (PAR n (ceilDiv k 2)) seen = (survivors dot (pairs n k) seen).length := by
  simp only [pairCount, sum_eraseDups, survivors, pairs, ← countP_eq_length_filter, countP_flatMap,
    map_map]
  refine congrArg _ (map_congr_left fun p _ => ?_)
  simp only [Function.comp_def, count_eq_countP, countP_map]
  refine countP_congr fun q _ => ?_
  have (a b y : Bool) : (b ^^ y) = a ↔ (a ^^ b) = y := by revert a b y; decide
  simp only [beq_iff_eq, map_inj_left, all_eq_true, dot_xor, this]

/-- Keeps the learner's history in step with halving's survivors. -/
theorem survivors_cons {H X : Type} (h : H → X → Bool) (V x y seen) :
    survivors h V ((x, y) :: seen) = restrict h (survivors h V seen) x y := by
  simp [survivors, restrict]

theorem Proof.mitm_is_weighted_halving : Statement.mitm_is_weighted_halving := by
  intro n k tie f xs
  suffices ∀ seen, (mitm k tie).mistakes f seen xs =
      (halving dot tie).mistakes f (survivors dot (pairs n k) seen) xs by
    rw [this, survivors, filter_eq_self.2 (by simp)]
  induction xs with
  | nil => exact fun _ => rfl
  | cons x xs ih =>
    intro seen
    simp only [Learner.mistakes, ih, halving_update, ← survivors_cons]
    exact congrArg (· + _) (errs_congr (by simp [mitm, halving, pairCount_eq, survivors_cons]) _)

/-- Why the target has weight in the prior: it is a sum of two lighter vectors. -/
theorem exists_halves (f : BitVec n) (u v) (le : weight f ≤ u + v) :
    ∃ p q, weight p ≤ u ∧ weight q ≤ v ∧ p ^^^ q = f := by
  induction n generalizing u v with
  | zero => exact ⟨0, f, by simp⟩
  | succ n ih =>
    obtain ⟨b, f, rfl⟩ := exists_cons f
    rw [weight_cons] at le
    by_cases room : b.toNat ≤ u
    · obtain ⟨p, q, _, _, sum⟩ := ih f (u - b.toNat) v (by omega)
      exact ⟨.cons b p, .cons false q, by simp [sum]; omega⟩
    · have := b.toNat_le
      obtain ⟨p, q, _, _, sum⟩ := ih f u (v - b.toNat) (by omega)
      exact ⟨.cons false p, .cons b q, by simp [sum]; omega⟩

/-- The total weight of the prior. -/
theorem length_pairs (n k) : (pairs n k).length = (PAR n (ceilDiv k 2)).length ^ 2 := by
  simp [pairs, map_const', Nat.pow_two]

theorem Proof.theorem_2_6 : Statement.theorem_2_6 := by
  intro n k tie f mem xs
  obtain ⟨p, q, _, _, sum⟩ := exists_halves f (ceilDiv k 2) (ceilDiv k 2) (by
    have := mem_PAR.1 mem; unfold ceilDiv; omega)
  have held : f ∈ pairs n k := mem_flatMap.2 ⟨p, by simpa, mem_map.2 ⟨q, by simpa, sum⟩⟩
  rw [mitm_is_weighted_halving, mitmBound, ← length_pairs]
  refine ⟨by simpa using mistakes_le_log2 Nat.one_pos (count_pos_iff.2 held) xs, ?_⟩
  refine Nat.le_trans (Nat.log2_self_le (Nat.ne_of_gt (length_pos_of_mem held))) ?_
  rw [length_pairs, Nat.pow_mul']
  exact Nat.pow_le_pow_left (length_PAR_le ..) 2

/-- The number of ways to write `f` as p + q with weights below `u` and `v`. -/
def splits (f : BitVec n) (u v : Nat) : Nat :=
  (cube n).countP fun p => weight p < u ∧ weight (p ^^^ f) < v

/-- A further coordinate gives Pascal's rule if `f` has a 1 there, and at least as much if a 0. -/
theorem splits_cons (b) (f : BitVec n) (u v) :
    splits f u (v + 1) + splits f (u + 1) v ≤ splits (.cons b f) (u + 1) (v + 1) := by
  simp only [splits, countP_cube, BitVec.cons_xor_cons, weight_cons]
  induction cube n with
  | nil => simp
  | cons p ps ih => cases b <;> simp [countP_cons] at ih ⊢ <;> grind

/-- There is at least one way, which starts the induction below. -/
theorem splits_pos {f : BitVec n} {u v} (light : weight f ≤ u + v) :
    0 < splits f (u + 1) (v + 1) := by
  obtain ⟨p, q, _, _, rfl⟩ := exists_halves f u v light
  exact countP_pos_iff.2 ⟨p, mem_cube p, by simp [← BitVec.xor_assoc]; omega⟩

/-- Pascal's rule gives a binomial coefficient as a lower bound. -/
theorem choose_le_splits (f : BitVec n) (u v) (light : weight f ≤ u + v) (room : u + v ≤ n + 1) :
    choose (u + v) u ≤ splits f (u + 1) (v + 1) := by
  induction n generalizing u v with
  | zero =>
    refine Nat.le_trans ?_ (splits_pos light)
    obtain rfl | ⟨rfl, rfl⟩ : u = 0 ∨ u = 1 ∧ v = 0 := by omega
    all_goals simp [choose_self]
  | succ n ih =>
    obtain _ | u := u
    · exact Nat.le_trans (by simp) (splits_pos light)
    obtain _ | v := v
    · exact Nat.le_trans (by simp [choose_self]) (splits_pos light)
    obtain ⟨b, f, rfl⟩ := exists_cons f
    rw [weight_cons] at light
    by_cases lighter : weight f ≤ u + v + 1
    · refine Nat.le_trans ?_ (splits_cons b f _ _)
      show choose (u + 1 + v) u + choose (u + 1 + v) (u + 1) ≤ _
      refine Nat.add_le_add ?_ (ih f (u + 1) v (by omega) (by omega))
      exact Nat.add_right_comm u 1 v ▸ ih f u (v + 1) lighter (by omega)
    -- Otherwise the last coordinate is 0, and the others are enough.
    obtain rfl : b = false := by cases b <;> simp at light ⊢; omega
    have := weight_le f
    refine Nat.le_trans (ih f _ _ (by omega) (by omega)) ?_
    simp [splits, countP_cube]

/-- The weight of `f` in the prior is its number of splits, as `p` fixes `q`. -/
theorem count_pairs (k) (f : BitVec n) :
    count f (pairs n k) = splits f (ceilDiv k 2 + 1) (ceilDiv k 2 + 1) := by
  rw [pairs, count_flatMap, splits]
  generalize ceilDiv k 2 = h
  have once (p) : count f ((PAR n h).map (p ^^^ ·)) = if weight (p ^^^ f) ≤ h then 1 else 0 := by
    have nodup : (PAR n h).Nodup := (nodup_cube n).filter _
    rw [count_eq_countP, countP_map, countP_congr (q := (· == p ^^^ f)), ← count_eq_countP,
      nodup.count]
    · simp
    · simp only [Function.comp_def, beq_iff_eq]
      exact fun q _ => by constructor <;> rintro rfl <;> simp [← BitVec.xor_assoc]
  simp only [Function.comp_def, once]
  rw [PAR]
  induction cube n <;> grind

/-- Each member of PAR(k) is the sum of at least C(2h, h) pairs. -/
theorem least_pair_weight {k} (le : k ≤ n) {f} (mem : f ∈ PAR n k) :
    choose (2 * ceilDiv k 2) (ceilDiv k 2) ≤ count f (pairs n k) := by
  rw [count_pairs, Nat.two_mul]
  rw [mem_PAR] at mem
  exact choose_le_splits f _ _ (by unfold ceilDiv; omega) (by unfold ceilDiv; omega)
