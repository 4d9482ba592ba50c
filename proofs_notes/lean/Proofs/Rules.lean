import Proofs.StateGraphs
/-! A rule treats its variables alike, so its states may be sorted. -/
open List

variable {α V W Z U : Type}

/-- The case of one sum, for the next lemma. -/
theorem sum_perm {l l' : List Rat} (perm : l ~ l') : l.sum = l'.sum := by
  induction perm <;> grind

/-- Why one ordering of a move is enough: sums do not see the order of the variables. -/
theorem FromSums.on_perm {l l' : List V} (perm : l ~ l') (F : FromSums V α) : F.on l = F.on l' := by
  induction F with
  | value a => rfl
  | sum term rest ih => rw [on, on, sum_perm (perm.map term), ih]

/-- The states whose multisets are listed form a closed graph. -/
theorem Proof.symmetric_state_graph : Statement.symmetric_state_graph := by
  intro W Z U R label listed closed z cells b cap isListed n w u sorted
  refine Proof.state_graph.1 _ _ _ _ (fun s b cap =>
    ∃ cells, listed s.1 cells b cap ∧ (range n).map (fun i => (s.2 i, u i)) ~ cells)
    ?_ _ _ _ ⟨cells, isListed, sorted⟩
  rintro ⟨z, w⟩ b cap ⟨cells, isListed, sorted⟩
  obtain ⟨nonneg, moves⟩ := closed z cells b cap isListed
  refine ⟨nonneg, fun x y b' spent => ?_⟩
  obtain ⟨tried, same, covered⟩ := moves ((range n).map fun i => ((w i, u i), x i))
    (by simpa [Function.comp_def] using sorted)
  simp only [Move.truth, Move.outcome, FromSums.on_perm (same.map _), map_map] at covered
  obtain ⟨next, left, isNext, le, known⟩ := covered y b' spent
  have sorted := (isNext.trans ((same.map _).trans (.of_eq map_map))).symm
  exact ⟨left, le, known.imp (fun capped => capped n _ u sorted)
    (.imp (⟨next, ·, sorted⟩) (⟨next, ·, sorted⟩))⟩
